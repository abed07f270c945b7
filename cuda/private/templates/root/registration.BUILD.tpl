# Every build loads this package, so it names the toolchain without loading it.
# It is for every platform: the C++ toolchain decides what code is for, and cudacc says if the toolkit does not fit.
toolchain(
    name = "cuda",
    toolchain = "//device:toolchain",
    toolchain_type = "%{cuda_configure}//cuda:toolchain_type",
    visibility = ["//visibility:public"],
)
