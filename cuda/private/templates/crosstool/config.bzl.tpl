"""Binds the macros that declare C++ toolchains to what cudaconf found out."""

load(
    "%{cuda_configure}//cuda/private/crosstool:declare.bzl",
    _declare_suite = "declare_suite",
    _declare_toolchain = "declare_toolchain",
)
load(":toolchains.bzl", "EXE", "TOOLCHAINS")

def declare_toolchain(name, compilers, archs = None):
    _declare_toolchain(name = name, archs = archs, compilers = compilers, exe = EXE, toolchains = TOOLCHAINS)

declare_suite = _declare_suite
