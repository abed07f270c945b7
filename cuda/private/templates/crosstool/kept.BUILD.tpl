# With keep_cc_toolchain there is no C++ toolchain here. These are the names that .bazelrc files use, without an effect.

package(default_visibility = ["//visibility:public"])

alias(
    name = "toolchain",
    actual = "@bazel_tools//tools/cpp:toolchain",
    tags = ["manual"],
)

[
    toolchain(
        name = "toolchain-linux-" + cpu,
        tags = ["manual"],
        target_compatible_with = ["@platforms//:incompatible"],
        toolchain = ":toolchain",
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
    )
    for cpu in [
        "aarch64",
        "x86_64",
    ]
]
