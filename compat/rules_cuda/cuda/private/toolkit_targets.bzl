"""Declares the targets of @cuda. Each forwards to targets of @local_config_cuda//cuda."""

load("@bazel_skylib//rules:common_settings.bzl", "bool_flag")
load("@local_config_cuda//private:for_rules_cuda.bzl", "EXE", "TOOLKIT", "cuda_component")

_SAME_NAME = """cufft_static cufile cupti curand cusolver cusparse nvjitlink nvjitlink_static nvjpeg nvjpeg_static nvml
    npp nppc nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc npps nvptxcompiler nvrtc nvtx"""

# Each library of @cuda, with the targets of @local_config_cuda//cuda that it stands for.
_LIBRARIES = dict(
    {name: [name] for name in _SAME_NAME.replace("\n", "").split(" ") if name},
    cub = ["cccl"],
    cublas = ["cublas", "cublasLt"],
    cuda = ["cuda_driver"],
    cudadevrt_a = ["cudadevrt"],
    cudadevrt_lib = ["cudadevrt"],
    cufft = ["cufftw", "cufft"],
    culibos_a = ["culibos"],
    crt = ["cudart_own_headers"],
    libcudacxx = ["cccl"],
    nppi = "nppial nppicc nppidei nppif nppig nppim nppist nppisu nppitc".split(" "),
    nvJitLink = ["nvjitlink"],
    nvtx3 = ["nvtx"],
    thrust = ["cccl"],
)

# Each COMPONENT_headers of @cuda, with the library of @local_config_cuda//cuda that has those headers.
_HEADERS = dict(
    {name: name for name in "cccl cublas cufft cufile cupti curand cusolver cusparse npp nvjitlink".split(" ")},
    crt = "cudart",
    cudart = "cudart",
    nvcc = "cudart",
    nvjpeg = "nvjpeg",
    nvml = "nvml",
    nvrtc = "nvrtc",
    nvtx = "nvtx",
)

_FILES = dict(
    {name: "cuda/bin/" + name + EXE for name in ["bin2c", "fatbinary", "nvcc", "nvlink", "ptxas"]},
    cicc = "cuda/nvvm/bin/cicc" + EXE,
    compiler_root = "cuda/bin/nvcc" + EXE,
    libdevice = "cuda-nvvm",
    **{"libdevice.10.bc": "cuda-nvvm", "link.stub": "cuda/bin/crt/link.stub"}
)

_LEFT_OUT = ["cufft_static_nocallback", "cufftw_static", "nvperf_host", "nvperf_target"]

_NO_SUCH_TARGET = """error[left-out]: This @cuda is cuda_configure's, which has no {}.
  Fix: Import its file with cc_import. docs/libraries.md lists the libraries that have targets."""

_MANUAL = ["manual"]

def _cuda_label(name):
    return str(Label("@local_config_cuda//cuda:" + name))

def _library(name, deps, **attributes):
    # With an installed toolkit each target offers all headers. With a pinned one that would download every library.
    headers = _cuda_label("cccl" if TOOLKIT.is_pinned else "cuda_headers")
    deps = [dep for dep in deps if dep != headers] + [headers]
    cuda_component(name = name, deps = deps, tags = _MANUAL, **attributes)

def _declare_runtimes():
    on_linux = select({Label("@platforms//os:linux"): ["-ldl", "-lpthread", "-lrt"], "//conditions:default": []})
    _library("shared_runtime", [str(Label("@local_config_cuda//device:runtime"))], linkopts = on_linux)

    # Implicit dependencies of the rules. Bazel analyses them even without a toolkit, before it skips a target whose
    # dependency is incompatible.
    implicit = {"cuda_runtime": "shared_runtime", "for_compiling": "cudart_headers", "for_device_links": "cudadevrt_a"}
    for name, actual in implicit.items():
        native.alias(name = name, actual = actual if TOOLKIT.is_expected else "no_cuda_runtime", tags = _MANUAL)
    _library("cuda_runtime_static", [_cuda_label("cudadevrt"), _cuda_label("cudart_static")])
    native.alias(name = "no_cuda_runtime", actual = Label("//cuda/private:nothing"))

def declare_toolkit(name):
    """Declares every target of @cuda.

    Args:
      name: The name of the flag that says whether there is a toolkit.
    """
    bool_flag(name = name, build_setting_default = TOOLKIT.is_expected)
    native.config_setting(
        name = "is_usable",
        flag_values = {name: "True", Label("@local_config_cuda//private:enabled"): "True"},
    )
    _declare_runtimes()
    _library("cuda_headers", [])
    for library, deps in _LIBRARIES.items():
        _library(library, [_cuda_label(dep) for dep in deps])
    for component, library in _HEADERS.items():
        _library(component + "_headers", [_cuda_label(library + "_own_headers")])
    for file, actual in _FILES.items():
        native.alias(name = file, actual = _cuda_label(actual), tags = _MANUAL)
    for_compiling = [_cuda_label(group) for group in ["cuda-bin", "cuda-include", "cuda-nvvm"]]
    native.filegroup(name = "compiler_deps", srcs = for_compiling if TOOLKIT.is_expected else [], tags = _MANUAL)
    native.filegroup(name = "cuda_all_files", srcs = [":compiler_deps", _cuda_label("cuda-lib")], tags = _MANUAL)
    for library in _LEFT_OUT:
        cuda_component(name = library, problem = _NO_SUCH_TARGET.format(library), tags = _MANUAL)
