load("//private:cc.bzl", "cc_library")
load(":build_defs.bzl", "if_sycl")

package(default_visibility = ["//visibility:public"])

exports_files([
    "LICENSE.text",
    "build_defs.bzl",
    "platform.bzl",
])

config_setting(
    name = "using_sycl",
    define_values = {"using_sycl": "true"},
)

cc_library(
    name = "sycl_headers",
    # cudacc looks for kernels only in sources that see this.
    defines = ["%{sycl_marker}"],
    includes = [
        ".",
        "include",
        "include/sycl",
    ],
    textual_hdrs = glob(
        ["include/**"],
        allow_empty = True,
    ),
)

# The runtime opens its adapters from where it is installed, so it is linked there.
cc_library(
    name = "syclrt",
    linkopts = %{sycl_linkopts},
)

cc_library(
    name = "sycl",
    deps = if_sycl([
        ":sycl_headers",
        ":syclrt",
    ]),
)

filegroup(
    name = "build_defs_bzl",
    srcs = ["build_defs.bzl"],
)
