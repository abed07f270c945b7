"""The package //private: settings computed from the flags, and the dependencies that TensorFlow's macros add.

The targets are public only because macros name them from users' packages.
"""

load("//cuda/private/crosstool:check.bzl", "toolchain_check")
load("//cuda/private/rules:flags.bzl", "any_of", "device_compiler", "failure", "ml_setting", "value_of")
load(":targets.bzl", "MANUAL", "component")

_NOT_SELECTED = """error[cuda-toolchain-not-selected]: This target has CUDA sources, and TensorFlow's macros give
  those to the C++ toolchain, but Bazel chose one that is not cuda_configure's.
  Fix: To keep your C++ toolchain, set keep_cc_toolchain = True where you configure CUDA, or add this to .bazelrc:
    build --repo_env=CUDA_KEEP_CC_TOOLCHAIN=1
  Or use cuda_configure's. Build with --config=cuda, after any other --extra_toolchains, and define it in .bazelrc as:
"""

def _declare_settings(ml_toolchain):
    # Only a config_setting can read rules_ml_toolchain's flag, and that flag ignores --define=using_cuda_nvcc.
    any_of(
        name = "enabled",
        condition = ml_setting(ml_toolchain, "is_cuda_enabled", True, False),
        defines = ["using_cuda_clang"] + (["using_cuda_nvcc"] if ml_toolchain else []),
        flags = [] if ml_toolchain else ["//:enable_cuda"],
    )

    # --define=using_cuda alone selects our C++ toolchain, and leaves if_cuda() off.
    any_of(name = "toolchain_wanted", defines = ["using_cuda"], flags = [":enabled"])
    native.config_setting(name = "use_toolchain", flag_values = {":toolchain_wanted": "True"})
    device_compiler(name = "compiler", flag = "//:cuda_compiler")
    value_of(
        name = "runtime",
        flag = "//:runtime",
        if_unset = ml_setting(ml_toolchain, "is_cuda_static_linking_enabled", "static", ""),
    )
    native.config_setting(name = "shared_runtime", flag_values = {":runtime": "shared"})
    native.config_setting(name = "static_runtime", flag_values = {":runtime": "static"})

    # Libraries select on this setting only if a cross toolchain for Arm is configured.
    native.config_setting(name = "cross", constraint_values = ["@platforms//cpu:aarch64"])

def _declare_kernel_dependencies(repository, toolkit):
    toolchain_check(
        name = "toolchain_check",
        has_own_crosstool = repository.has_users_crosstool,
        message = _NOT_SELECTED + toolkit.bazelrc_lines if toolkit.is_configured else toolkit.off_message,
        tags = MANUAL,
    )

    # cuda_library adds one of these to deps. Adding //cuda:cudart itself could repeat a label that the user lists.
    component(repository, name = "kernel_runtime", tags = MANUAL, deps = [":toolchain_check", "//cuda:cudart"])
    component(repository, name = "rdc_runtime", tags = MANUAL, deps = [":kernel_runtime", "//toolkit:for_linking"])

# buildifier: disable=unnamed-macro
def private_package(repository, toolkit):
    _declare_settings(repository.ml_toolchain)
    _declare_kernel_dependencies(repository, toolkit)
    failure(
        name = "failure",
        checks = ["//hermetic:overrides"] if repository.siblings_to_override and toolkit.is_configured else [],
        message = toolkit.failure,
    )
    component(repository, name = "nothing")
