"""The package //cuda: the toolkit's libraries, headers and files, under the names that TensorFlow uses."""

load("@cuda_configure_support//:cc.bzl", "py_library")
load("//cuda/private/rules:flags.bzl", "any_of")
load("//cuda/private/util:conditions.bzl", "if_setting")
load(":targets.bzl", "MANUAL", "component", "declare_planned_targets", "manual_aliases")

_GENERATED_FILES = ["build_defs.bzl", "cuda/cuda_config.h", "cuda/cuda_config.py", "cuda_config.h", "platform.bzl"]

# For each program, the sibling repository in whose runfiles XLA looks for it.
_SIBLING_OF_PROGRAM = {
    "fatbinary": "cuda_nvcc",
    "nvdisasm": "cuda_nvdisasm",
    "nvlink": "cuda_nvcc",
    "ptxas": "cuda_nvcc",
}

def _declare_settings():
    optimized = {"compilation_mode": "opt"}
    using_nvcc = {"//private:compiler": "nvcc", "//private:enabled": "True"}
    using_clang = {"//private:compiler": "clang", "//private:enabled": "True"}
    native.config_setting(name = "using_nvcc", flag_values = using_nvcc)
    native.config_setting(name = "using_clang", flag_values = using_clang)
    native.config_setting(name = "using_clang_opt", flag_values = using_clang, values = optimized)
    native.config_setting(name = "_opt", values = optimized)
    native.config_setting(name = "darwin", values = {"cpu": "darwin"})
    native.config_setting(name = "freebsd", values = {"cpu": "freebsd"})

def _declare_xla_flags(flags):
    # Makes XLA's programs link CUDA's libraries, in place of their own stubs. A boolean, which defaults to false.
    flags.bool_flag(name = "include_cuda_libs", build_setting_default = False)

    # Has the effect of include_cuda_libs, even where that flag is false. A boolean, which defaults to false.
    flags.bool_flag(name = "override_include_cuda_libs", build_setting_default = False)
    any_of(name = "_any_cuda_libs", flags = [":include_cuda_libs", ":override_include_cuda_libs"])
    for name, true_flags in {
        "_cuda_libs": [":include_cuda_libs"],
        "any_cuda_libs": [":_any_cuda_libs"],
        "cuda_tools_and_libs": [":_any_cuda_libs", "//private:enabled"],
        "overrided_cuda_libs": [":override_include_cuda_libs"],
    }.items():
        native.config_setting(name = name, flag_values = {flag: "True" for flag in true_flags})

def _declare_runtimes(repository):
    shared_by_default = if_setting(repository, "//private:static_runtime", ":cudart_static", ":cudart_shared")
    static_by_default = if_setting(repository, "//private:shared_runtime", ":cudart_shared", ":cudart_static")
    native.alias(name = "cudart", actual = shared_by_default)
    native.alias(name = "cuda_runtime", actual = static_by_default, tags = MANUAL)

def _declare_library_groups(repository, toolkit):
    # No other target contains the toolkit's path.
    config_header = "third_party/gpus/cuda/cuda_config.h"
    component(repository, name = "cuda_config", hdrs = [config_header], deps = [":cudart_own_headers"])
    component(repository, name = "cuda_headers", deps = [":cuda_config"] + toolkit.installed_headers)
    component(repository, name = "cuda", deps = [":cuda_headers"] + toolkit.installed_libraries)

    # CUPTI is not linked: programs open it by its soname.
    component(repository, name = "cupti_dsos", opens = [":cupti"], tags = MANUAL)

def _declare_companion_targets(repository):
    """Declares the targets that @local_config_nccl and @local_config_tensorrt are aliases of."""
    for library in ["nccl", "tensorrt"]:
        header = "third_party/{0}/{0}_config.h".format(library)
        component(repository, name = library + "_config", hdrs = [header], includes = ["."])
    nccl = if_setting(repository, "//cuda:cuda_tools_and_libs", [":nccl"], repository.nccl_or_stub)
    for name, deps in {
        "nccl_with_headers": [":nccl_headers"] + nccl,
        "tensorrt_headers_with_config": [":tensorrt_config", ":tensorrt_headers"],
        "tensorrt_with_headers": [":tensorrt", ":tensorrt_headers_with_config", ":tensorrt_plugin"],
    }.items():
        component(repository, name = name, tags = MANUAL, deps = deps)
    py_library(name = "tensorrt_config_py", srcs = ["tensorrt_config.py"])

def _declare_files(repository):
    programs = ["cuda/bin/" + program + repository.exe for program in ["bin2c", "fatbinary"]]
    native.filegroup(name = "cuda_root", srcs = programs, tags = MANUAL)
    native.filegroup(name = "libdevice_root", data = [":cuda-nvvm"])
    native.filegroup(name = "build_defs_bzl", srcs = ["build_defs.bzl"])
    py_library(name = "cuda_config_py", srcs = ["cuda/cuda_config.py"])

def _declare_other_names(repository, toolkit):
    """Declares the further names that releases of TensorFlow and XLA have for this package's targets."""
    manual_aliases({
        "crt_headers": ":cudart_headers",
        "cub_headers": toolkit.cub,
        "cuda_libs": ":_cuda_libs" if repository.hermetic_repositories else ":cuda",
        "cuda_tools": repository.label("//:is_cuda_enabled"),
        "cudnn_header": ":cudnn_headers",
        "implicit_cuda_headers_dependency": ":cuda_headers",
        "nvcc_headers": ":cudart_headers",
        "nvidia_ml": ":nvml",
        "profiler_api_headers": ":cudart_headers",
    })
    for program, sibling in _SIBLING_OF_PROGRAM.items():
        in_sibling, in_package = "@{}//:{}".format(sibling, program), "cuda/bin/" + program + repository.exe
        manual_aliases({"runtime_" + program: in_sibling if repository.hermetic_repositories else in_package})
    if repository.hermetic_repositories:
        # XLA makes its own @cuda_cccl visible only to this package, so the flag //:cccl reaches it through here.
        manual_aliases({"project_cccl": "@cuda_cccl//:headers"})

# buildifier: disable=function-docstring
# buildifier: disable=unnamed-macro
def cuda_package(repository, toolkit, flags):
    native.exports_files(_GENERATED_FILES + toolkit.exported_files)
    _declare_settings()
    _declare_xla_flags(flags)
    declare_planned_targets(repository, toolkit.components + toolkit.file_groups)
    _declare_runtimes(repository)
    _declare_library_groups(repository, toolkit)
    _declare_companion_targets(repository)
    _declare_files(repository)
    _declare_other_names(repository, toolkit)
