# Every build loads this package, so it names the CUDA toolchain without loading any rule.
# The toolchain has no constraints: the C++ toolchain sets the target platform, and cudacc checks that the toolkit fits.
toolchain(
    name = "cuda",
    toolchain = "//device:toolchain",
    toolchain_type = "%{cuda_configure}//cuda:toolchain_type",
    visibility = ["//visibility:public"],
)
