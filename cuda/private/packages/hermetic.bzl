"""The package //hermetic, which exists only with hermetic_repositories, and so only on Bazel 7.4 and later.

The targets are public only because macros name them from users' packages.
"""

load("//cuda/private/rules:flags.bzl", "failure")
load("//cuda/private/util:conditions.bzl", "if_setting")
load("//cuda/private/xla:overrides.bzl", "overrides_aspect")
load(":targets.bzl", "MANUAL", "component")

_ML_TOOLCHAIN_UNKNOWN = """error[bad-setting]: rules_ml_toolchain has CUDA on, and cuda_configure does not see its flag.
  Fix: Add ml_toolchain = "@rules_ml_toolchain" beside hermetic_repositories."""

_NO_STATIC_CUDNN = """error[component-not-found]: cuDNN cannot be linked statically here.
  Fix: Build without link_cudnn_static_libs."""

def _overrides_check_impl(_):
    return []

def define_overrides_aspect(repository):
    """Returns an aspect that fails if the root module's override_repo lacks a sibling repository."""
    siblings = repository.siblings_to_override
    return overrides_aspect({Label(repository.label("@{}//:version.bzl".format(name))): name for name in siblings})

def define_overrides_check(check):
    """Returns a rule that applies the aspect `check` to rules_ml_toolchain. The aspect must have a global name."""
    return rule(implementation = _overrides_check_impl, attrs = {"ml_toolchain": attr.label(aspects = [check])})

def _declare_kernel_dependencies(repository):
    """Declares what cuda_library adds to deps. Without include_cuda_libs, programs bring their own runtime stub."""
    runtime = if_setting(repository, "//cuda:any_cuda_libs", ["//device:runtime"], [])
    for name, deps in {
        "for_adapter": ["//private:toolchain_check"],
        "for_adapter_with_rdc": ["//private:toolchain_check", "//toolkit:for_linking"],
        "kernel_runtime": ["//cuda:cuda_headers"] + runtime,
    }.items():
        component(repository, name = name, tags = MANUAL, deps = deps)

# buildifier: disable=function-docstring
# buildifier: disable=unnamed-macro
def hermetic_package(repository, overrides_check):
    _declare_kernel_dependencies(repository)
    component(repository, name = "static_cudnn", library_problem = _NO_STATIC_CUDNN, tags = MANUAL)
    problem = "" if repository.ml_toolchain else _ML_TOOLCHAIN_UNKNOWN
    failure(name = "knows_ml_toolchain", message = problem, tags = MANUAL)
    overrides_check(
        name = "overrides",
        ml_toolchain = repository.ml_toolchain + "//common:enable_cuda" if repository.siblings_to_override else None,
        tags = MANUAL,
    )
