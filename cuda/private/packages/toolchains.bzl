"""The package //toolchains of the CUDA and SYCL repositories, which registers the C++ toolchains of //crosstool.

Every build loads this package, so the file loads no rules.
"""

def _register_all(toolkit):
    cross = {"aarch64": toolkit.cross_constraints} if toolkit.cross_constraints else {}
    for name, target_constraints in dict(cross, local = toolkit.constraints).items():
        native.toolchain(
            name = name,
            exec_compatible_with = toolkit.constraints,
            target_compatible_with = target_constraints,
            target_settings = ["//private:use_toolchain"],
            toolchain = "//crosstool:cc-compiler-" + name,
            toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
        )

# buildifier: disable=unnamed-macro
def toolchains_package(repository, toolkit):
    if not repository.keep_cc_toolchain:
        _register_all(toolkit)
