"""The macros that the BUILD files of @local_config_sycl call. cuda/private/packages/README.md describes the scheme."""

load("@cuda_configure_support//:cc.bzl", "cc_library")
load("//cuda/private/crosstool:declare.bzl", "declare_suite", "declare_toolchain")
load("//cuda/private/rules:flags.bzl", "failure")
load(":macros.bzl", "if_sycl")

def _declare_libraries(repository, toolkit):
    native.config_setting(name = "using_sycl", define_values = {"using_sycl": "true"})
    cc_library(
        name = "sycl_headers",
        # cudacc looks for kernels only in sources that are compiled with this define.
        defines = [toolkit.marker_define],
        includes = [".", "include", "include/sycl"],
        textual_hdrs = native.glob(["include/**"], allow_empty = True),
    )

    # The runtime opens its adapters from the directory where it is installed, so programs link it at that path.
    cc_library(name = "syclrt", linkopts = toolkit.linkopts)
    cc_library(name = "sycl", deps = if_sycl(repository, [":sycl_headers", ":syclrt"]))

# buildifier: disable=unnamed-macro
def sycl_package(repository, toolkit):
    """Declares //sycl: the headers and the runtime."""
    native.exports_files(["LICENSE.text", "build_defs.bzl", "platform.bzl"])
    native.filegroup(name = "build_defs_bzl", srcs = ["build_defs.bzl"])
    _declare_libraries(repository, toolkit)

# buildifier: disable=unnamed-macro
def crosstool_package(repository, toolkit):
    """Declares //crosstool: the C++ toolchain that compiles SYCL."""
    declare_toolchain(
        name = "cc-compiler-local",
        compilers = {"//conditions:default": "sycl"},
        exe = repository.exe,
        toolchains = {"sycl": {"problem": repository.problem} if repository.problem else toolkit.toolchain},
    )
    declare_suite(name = "toolchain")

# buildifier: disable=unnamed-macro
def private_package(_repository, _toolkit):
    """Declares //private: the targets that the toolchain and sycl_library depend on."""
    native.config_setting(name = "use_toolchain", define_values = {"using_sycl": "true"})

    # Never fails: the toolchain reports any problem with SYCL.
    failure(name = "failure")

    # sycl_library adds this to deps. Adding //sycl itself could repeat a label that the user lists.
    native.alias(name = "kernel_runtime", actual = "//sycl")
