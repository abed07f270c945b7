"""Rules for CUDA that work under any C++ toolchain. docs/rules.md describes them.

    load("@cuda_configure//cuda:defs.bzl", "cuda_binary", "cuda_library")

    cuda_library(name = "kernels", srcs = ["kernels.cu", "kernels.cuh"], hdrs = ["api.h"])
    cuda_binary(name = "app", srcs = ["main.cu"], deps = [":kernels", "@local_config_cuda//cuda:cublas"])
"""

load(
    "//cuda/private/macros:cc_macros.bzl",
    _cuda_binary = "cuda_binary",
    _cuda_device_code = "cuda_device_code",
    _cuda_device_link = "cuda_device_link",
    _cuda_library = "cuda_library",
    _cuda_test = "cuda_test",
)
load("//cuda/private/macros:compile_commands.bzl", _cuda_compile_commands = "cuda_compile_commands")
load("//cuda/private/macros:embed.bzl", _cuda_embed = "cuda_embed")
load("//cuda/private/macros:extension.bzl", _cuda_extension = "cuda_extension")
load("//cuda/private/rules:bundle.bzl", _cuda_bundle = "cuda_bundle")
load("//cuda/private/rules:common.bzl", _cuda_common = "cuda_common")
load("//cuda/private/rules:inspect.bzl", _cuda_inspect = "cuda_inspect")
load("//cuda/private/util:providers.bzl", _CudaToolchainInfo = "CudaToolchainInfo")

cuda_binary = _cuda_binary
cuda_bundle = _cuda_bundle
cuda_compile_commands = _cuda_compile_commands
cuda_device_code = _cuda_device_code
cuda_device_link = _cuda_device_link
cuda_embed = _cuda_embed
cuda_extension = _cuda_extension
cuda_library = _cuda_library
cuda_test = _cuda_test

# An aspect, for --aspects.
cuda_inspect = _cuda_inspect

# For the authors of other rules.
CudaToolchainInfo = _CudaToolchainInfo
cuda_common = _cuda_common
