"""The package //crosstool: our C++ toolchain, whose compiler and linker is cudacc, and TensorFlow's names for it."""

load("//cuda/private/crosstool:declare.bzl", "declare_suite", "declare_toolchain")
load(":targets.bzl", "MANUAL", "manual_aliases")

_CPUS = ["aarch64", "x86_64"]

_CC_TOOLCHAIN_TYPE = "@bazel_tools//tools/cpp:toolchain_type"

def _declare_toolchains(repository, toolkit):
    by_flag = {repository.label("//:is_cuda_compiler_clang"): "clang", "//conditions:default": "nvcc"}
    for name, compilers in {"aarch64": {"//conditions:default": "aarch64"}, "local": by_flag}.items():
        declare_toolchain(
            name = "cc-compiler-" + name,
            archs = "//device:archs",
            compilers = compilers,
            exe = repository.exe,
            toolchains = toolkit.toolchains,
        )
    declare_suite(name = "toolchain")

def _declare_tensorflow_names():
    """Whatever system a name mentions, it leads to the toolchain of this machine."""
    for cpu in _CPUS:
        constraints = ["@platforms//os:linux", "@platforms//cpu:" + cpu]
        native.toolchain(
            name = "toolchain-linux-" + cpu,
            exec_compatible_with = constraints,
            target_compatible_with = constraints,
            toolchain = ":cc-compiler-local",
            toolchain_type = _CC_TOOLCHAIN_TYPE,
        )
    manual_aliases({
        "cc-compiler-darwin": ":cc-compiler-local",
        "cc-compiler-local-darwin": ":cc-compiler-local-config",
        "cc-compiler-windows": ":cc-compiler-local",
        "cc-compiler-windows-config": ":cc-compiler-local-config",
        "crosstool_wrapper_driver_is_not_gcc": ":cc-compiler-local-files",
        "cuda_nvcc_files": ":cc-compiler-local-files",
        "windows_msvc_wrapper_files": ":cc-compiler-local-files",
    })

def _declare_placeholders():
    """With keep_cc_toolchain, the labels that .bazelrc files use must exist, and must have no effect."""
    manual_aliases({"toolchain": "@bazel_tools//tools/cpp:toolchain"})
    for cpu in _CPUS:
        native.toolchain(
            name = "toolchain-linux-" + cpu,
            tags = MANUAL,
            target_compatible_with = ["@platforms//:incompatible"],
            toolchain = ":toolchain",
            toolchain_type = _CC_TOOLCHAIN_TYPE,
        )

# buildifier: disable=unnamed-macro
def crosstool_package(repository, toolkit):
    if repository.keep_cc_toolchain:
        _declare_placeholders()
    else:
        _declare_toolchains(repository, toolkit)
        _declare_tensorflow_names()
