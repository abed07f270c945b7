# The registry's machines have no CUDA, so they check the repository without it.
bcr_test_module:
  module_path: examples
  matrix:
    platform: [debian11, ubuntu2204, macos, windows]
    bazel: [7.x, 9.x]
  tasks:
    without_cuda:
      name: Build with CUDA off
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      build_targets:
        - "//common:gpu"
        - "@local_config_cuda//cuda:cuda_headers"
