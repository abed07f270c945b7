"""Macros for code that uses SYCL. docs/sycl.md describes them."""

load("//private:cc.bzl", "cc_library")

def if_sycl(if_true, if_false = []):
    return select({str(Label("//sycl:using_sycl")): if_true, "//conditions:default": if_false})

def if_sycl_is_configured(x, no_sycl = []):
    return x if %{sycl_is_configured} else no_sycl

def sycl_build_is_configured():
    return %{sycl_build_is_configured}

def if_sycl_build_is_configured(x, y = []):
    return x if sycl_build_is_configured() else y

def sycl_default_copts():
    return if_sycl(["-x", "sycl"])

def sycl_default_linkopts():
    return []

def sycl_library(name, copts = [], deps = [], tags = [], **kwargs):
    """A cc_library whose C++ sources are all SYCL."""
    runtime = [str(Label("//private:kernel_runtime"))]
    tags = tags + ([] if "gpu" in tags else ["gpu"])
    cc_library(name = name, copts = sycl_default_copts() + copts, deps = deps + runtime, tags = tags, **kwargs)
