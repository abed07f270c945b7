"""The repositories of the hermetic generation, in the names of @local_config_cuda//cuda."""

def _sibling(library, headers = None, links = {}, static_with = "cuda", programs = [], aliases = {}):
    """Describes one.

    Args:
      library: The row of the catalog whose version it has.
      headers: The target of its headers, if that is not the row's own.
      links: By name, what each of its libraries links when shared and, if that differs, when static.
      static_with: The word in the flag of rules_ml_toolchain that makes them static.
      programs: Those of the toolkit that it has in bin.
      aliases: Its other targets.

    Returns:
      A struct of the same.
    """
    return struct(
        library = library,
        headers = headers or library + "_own_headers",
        links = links,
        static_with = static_with,
        programs = programs,
        aliases = aliases,
    )

def _math(library, **others):
    return _sibling(library, links = dict(others, **{library: [[library], [library + "_static"]]}))

SIBLINGS = {
    "cuda_cccl": _sibling("cccl"),
    "cuda_crt": _sibling("cudart"),
    "cuda_cublas": _math("cublas", cublasLt = [["cublasLt"], ["cublasLt_static"]]),
    "cuda_cudart": _sibling(
        "cudart",
        # Its runtime brings the driver API too. //cuda:cudart follows the flag by itself.
        links = {"cudart": [["cudart", "cuda_driver"]]},
        aliases = {"cuda_driver": "cuda_driver", "include/cuda.h": "cuda/include/cuda.h", "static": "cudart_static"},
    ),
    "cuda_cudnn": _sibling(
        "cudnn",
        headers = "cudnn_headers",
        links = {"cudnn": [["cudnn"], ["//hermetic:static_cudnn"]]},
        static_with = "cudnn",
    ),
    "cuda_cufft": _math("cufft"),
    "cuda_culibos": _sibling("cudart", aliases = {"culibos_static_library": "culibos"}),
    "cuda_cupti": _sibling("cupti", headers = "cupti_headers", links = {"cupti": [["cupti"], ["cupti_static"]]}),
    "cuda_curand": _math("curand"),
    "cuda_cusolver": _math("cusolver"),
    "cuda_cusparse": _math("cusparse"),
    "cuda_driver": _sibling("cuda_compat", headers = "cudart_own_headers", aliases = {
        "cuda_umd_libs": "//driver:is_requested",
        "enable_forward_compatibility": "//driver:forward_compatibility",
        "include_cuda_umd_libs": "//driver:forward_compatibility",
        "nvidia_driver": "cuda_compat",
        "nvidia_ptxjitcompiler": "cuda_compat",
    }),
    "cuda_nccl": _sibling("nccl", headers = "nccl_headers", links = {"nccl": [["nccl", "nccl_headers"]]}),
    "cuda_nvcc": _sibling(
        "cudart",
        programs = ["bin2c", "fatbinary", "nvdisasm", "nvlink", "ptxas"],
        aliases = {
            "bin": "cuda-bin",
            "bin/nvcc": "cuda/bin/nvcc",
            "link_stub": "cuda/bin/crt/link.stub",
            "nvptxcompiler": "nvptxcompiler",
        },
    ),
    "cuda_nvdisasm": _sibling("cudart", programs = ["nvdisasm"]),
    "cuda_nvjitlink": _math("nvjitlink"),
    "cuda_nvml": _sibling("nvml", headers = "nvml_headers", aliases = {"nvml": "nvml"}),
    "cuda_nvprune": _sibling("cudart", programs = ["nvprune"]),
    "cuda_nvptxcompiler": _sibling("nvptxcompiler", aliases = {"nvptxcompiler": "nvptxcompiler"}),
    "cuda_nvrtc": _sibling("nvrtc", links = {"nvrtc": [["nvrtc"], ["nvrtc_static"]]}, static_with = "nvrtc"),
    "cuda_nvtx": _sibling("nvtx"),
    "cuda_nvvm": _sibling("cudart", aliases = {"cicc": "cuda/nvvm/bin/cicc"}),
    "cuda_profiler_api": _sibling("cudart"),
    "nvidia_nvshmem": _sibling("nvshmem", headers = "nvshmem_headers", links = {"nvshmem": [["nvshmem"]]}),
}

# Files that programs look for in a sibling's own runfiles: by name, the directory and the target that has them.
PLACED_FILES = {
    "cuda_nvcc": {"nvvm": ("nvvm/libdevice", "cuda-nvvm")},
    "cuda_nvvm": {"nvvm": ("nvvm/libdevice", "cuda-nvvm")},
    "nvidia_nvshmem": {"libnvshmem_device": ("lib", "nvshmem_bitcode")},
}
