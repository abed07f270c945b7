"""The public rules and macros of rules_cuda, implemented with cuda_configure's rules."""

load("//cuda/private:archs.bzl", _cuda_archs = "CUDA_ARCHS")
load("//cuda/private:left_out.bzl", "left_out")
load(
    "//cuda/private:macros.bzl",
    _cc_import_versioned_sos = "cc_import_versioned_sos",
    _cuda_binary = "cuda_binary",
    _cuda_test = "cuda_test",
    _if_linux = "if_linux",
    _if_windows = "if_windows",
    _requires_cuda = "requires_cuda",
)
load("//cuda/private:providers.bzl", _CudaArchsInfo = "CudaArchsInfo")
load("//cuda/private:rules.bzl", _cuda_library = "cuda_library", _cuda_objects = "cuda_objects")

CudaArchsInfo = _CudaArchsInfo
cc_import_versioned_sos = _cc_import_versioned_sos
cuda_archs = _cuda_archs
cuda_binary = _cuda_binary
cuda_library = _cuda_library
cuda_objects = _cuda_objects
cuda_test = _cuda_test
if_linux = _if_linux
if_windows = _if_windows
requires_cuda = _requires_cuda

# These can be loaded, but fail with an explanation when they are called.
cuda_toolchain = left_out("cuda_toolchain")
cuda_toolchain_config_clang = left_out("cuda_toolchain_config_clang")
cuda_toolchain_config_disabled = left_out("cuda_toolchain_config_disabled")
cuda_toolchain_config_nvcc = left_out("cuda_toolchain_config_nvcc")
cuda_toolchain_config_nvcc_msvc = left_out("cuda_toolchain_config_nvcc_msvc")
cuda_toolkit_info = left_out("cuda_toolkit_info")
find_cuda_toolchain = left_out("find_cuda_toolchain")
unsupported_cuda_platform = left_out("unsupported_cuda_platform")
unsupported_cuda_version = left_out("unsupported_cuda_version")
use_cuda_toolchain = left_out("use_cuda_toolchain")
