load(":config.bzl", "declare_suite", "declare_toolchain")

package(default_visibility = ["//visibility:public"])

declare_toolchain(
    name = "cc-compiler-local",
    archs = "//device:archs",
    compilers = {
        "//:is_cuda_compiler_clang": "clang",
        "//conditions:default": "nvcc",
    },
)

declare_toolchain(
    name = "cc-compiler-aarch64",
    archs = "//device:archs",
    compilers = {"//conditions:default": "aarch64"},
)

declare_suite(name = "toolchain")

# The rest are TensorFlow's names. Only the toolchain of the machine itself exists.
[
    toolchain(
        name = "toolchain-linux-" + cpu,
        exec_compatible_with = [
            "@platforms//os:linux",
            "@platforms//cpu:" + cpu,
        ],
        target_compatible_with = [
            "@platforms//os:linux",
            "@platforms//cpu:" + cpu,
        ],
        toolchain = ":cc-compiler-local",
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
    )
    for cpu in [
        "aarch64",
        "x86_64",
    ]
]

[
    alias(
        name = name,
        actual = actual,
        tags = ["manual"],
    )
    for name, actual in {
        "cc-compiler-darwin": ":cc-compiler-local",
        "cc-compiler-local-darwin": ":cc-compiler-local-config",
        "cc-compiler-windows": ":cc-compiler-local",
        "cc-compiler-windows-config": ":cc-compiler-local-config",
        "crosstool_wrapper_driver_is_not_gcc": ":cc-compiler-local-files",
        "cuda_nvcc_files": ":cc-compiler-local-files",
        "windows_msvc_wrapper_files": ":cc-compiler-local-files",
    }.items()
]
