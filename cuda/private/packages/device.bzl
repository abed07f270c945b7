"""The package //device: the CUDA toolchain, cudacc and its configuration files.

The targets are public only because macros name them from users' packages.
"""

load("//cuda/private/crosstool:adapter_inputs.bzl", "adapter_inputs")
load("//cuda/private/crosstool:check.bzl", "toolchain_check")
load("//cuda/private/rules:build_archs.bzl", "build_archs")
load("//cuda/private/rules:toolchain.bzl", "cuda_toolchain")
load("//cuda/private/util:conditions.bzl", "if_setting")
load(":targets.bzl", "MANUAL", "component")

_NOT_ENABLED = """error[cuda-off]: This target has CUDA sources, but CUDA is switched off in this build.
  Fix: Build with --config=cuda, or with --{}//:enable_cuda. To let wildcards skip the target while
  CUDA is off, give it target_compatible_with = requires_cuda()."""

def _if_cuda(repository, if_true, if_false = None):
    return if_setting(repository, "//:is_cuda_enabled", if_true, if_false)

def _why_kernels_cannot_compile(repository, toolkit):
    if not toolkit.is_configured:
        return toolkit.off_message
    if repository.disabled_without_toolkit:
        return _if_cuda(repository, "", toolkit.failure)
    return _if_cuda(repository, "", _NOT_ENABLED.format(repository.name_for_users))

def _declare_cuda_toolchain(repository, toolkit, cudacc):
    build_archs(name = "archs", flag = repository.label("//:archs"))
    cuda_toolchain(
        name = "toolchain",
        archs_flag = ":archs",
        clang_json = "clang.json",
        compiler = repository.label("//private:compiler"),
        configured_archs = toolkit.architectures,
        cudacc = cudacc,
        # These two dependencies stop analysis if the toolkit was not found.
        for_compiling = _if_cuda(repository, "//toolkit:for_compiling"),
        for_linking = _if_cuda(repository, "//toolkit:for_linking"),
        kernels_json = "kernels.json",
        machine_json = "machine.json",
        problem = _why_kernels_cannot_compile(repository, toolkit),
        tags = MANUAL,
        toolkit_json = "toolkit.json",
        version = toolkit.release,
    )

def _declare_runtimes(repository, toolkit):
    """The macros add one of these to deps. Adding //cuda:cudart itself could repeat a label that the user lists."""
    cxx_dirs = toolkit.cxx_runtime_dirs
    component(repository, name = "runtime", cxx_runtime_dirs = cxx_dirs, tags = MANUAL, deps = ["//cuda:cudart"])
    component(repository, name = "link_runtime", tags = MANUAL, deps = toolkit.device_runtime + [":runtime"])

def _declare_settings(repository):
    native.config_setting(name = "linux", constraint_values = ["@platforms//os:linux"])
    toolchain_check(name = "toolchain_takes_kernels", has_own_crosstool = repository.has_users_crosstool)
    native.config_setting(name = "toolchain_is_foreign", flag_values = {":toolchain_takes_kernels": "False"})

    # Matches if CUDA is on and the C++ toolchain is not cuda_configure's. With CUDA off, the alias leads to a setting
    # that does not match, so that Bazel resolves no toolchain.
    foreign = _if_cuda(repository, ":toolchain_is_foreign", repository.label("//:is_cuda_enabled"))
    native.alias(name = "under_foreign_toolchain", actual = foreign)

def _declare_adapter_inputs(repository, cudacc):
    """Declares the files that cudacc reads when it runs as the compiler and the linker of our C++ toolchain."""
    native.exports_files([cudacc])
    adapter_inputs(
        name = "for_adapter",
        srcs = [] if repository.keep_cc_toolchain else ["clang.json", "kernels.json", "toolkit.json"],
        archs = ":archs",
        cudacc = cudacc,
        toolkit = _if_cuda(repository, "//toolkit:for_compiling"),
    )
    native.filegroup(name = "for_adapter_links", srcs = ["toolkit.json"])

# buildifier: disable=unnamed-macro
def device_package(repository, toolkit):
    _declare_cuda_toolchain(repository, toolkit, "cudacc" + repository.exe)
    _declare_runtimes(repository, toolkit)
    _declare_settings(repository)
    _declare_adapter_inputs(repository, "cudacc" + repository.exe)
