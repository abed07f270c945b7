"""The logic of the generated //sycl:build_defs.bzl, which documents the parameters."""

load("@cuda_configure_support//:cc.bzl", "cc_library")
load("//cuda/private/util:conditions.bzl", "if_setting")

def if_sycl(repository, if_true, if_false = []):
    return if_setting(repository, "//sycl:using_sycl", if_true, if_false)

def default_copts(repository):
    return if_sycl(repository, ["-x", "sycl"])

def declare_library(repository, name, copts, deps, tags, **attributes):
    cc_library(
        name = name,
        copts = default_copts(repository) + copts,
        tags = tags + ([] if "gpu" in tags else ["gpu"]),
        deps = deps + [repository.label("//private:kernel_runtime")],
        **attributes
    )
