"""The root packages of @local_config_nccl and @local_config_tensorrt, which have only aliases.

`cuda` is the CUDA repository, such as "@local_config_cuda". LICENSE is empty because an installed library brings its
own licence.
"""

# buildifier: disable=unnamed-macro
def nccl_package(cuda):
    native.alias(name = "nccl", actual = cuda + "//cuda:nccl_with_headers", tags = ["manual"])
    native.alias(name = "nccl_headers", actual = cuda + "//cuda:nccl_headers", tags = ["manual"])
    native.alias(name = "nccl_config", actual = cuda + "//cuda:nccl_config")
    native.filegroup(name = "LICENSE")

# buildifier: disable=function-docstring
# buildifier: disable=unnamed-macro
def tensorrt_package(cuda, is_needed):
    # TensorFlow's targets depend on these even if TF_NEED_TENSORRT is off, so they then have only the config header.
    for name, actual in {
        "tensorrt": "tensorrt_with_headers",
        "tensorrt_headers": "tensorrt_headers_with_config",
        "tensorrt_include": "tensorrt_headers",
        "tensorrt_lib": "tensorrt",
    }.items():
        native.alias(name = name, actual = cuda + "//cuda:" + (actual if is_needed else "tensorrt_config"))
    native.alias(name = "tensorrt_config_py", actual = cuda + "//cuda:tensorrt_config_py")
    native.filegroup(name = "build_defs_bzl", srcs = ["build_defs.bzl"])
    native.filegroup(name = "LICENSE")
