load(":flags.bzl", "failure")

package(default_visibility = ["//visibility:public"])

config_setting(
    name = "use_toolchain",
    define_values = {"using_sycl": "true"},
)

# Never fails: a problem with SYCL is its toolchain's alone.
failure(name = "failure")

# What sycl_library adds. Under this name, it never repeats a label that the user lists.
alias(
    name = "kernel_runtime",
    actual = "//sycl",
)
