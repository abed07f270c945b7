load(":config.bzl", "declare_suite", "declare_toolchain")

package(default_visibility = ["//visibility:public"])

declare_toolchain(
    name = "cc-compiler-local",
    compilers = {"//conditions:default": "sycl"},
)

declare_suite(name = "toolchain")
