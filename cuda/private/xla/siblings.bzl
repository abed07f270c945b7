"""The table of "siblings": the per-library repositories, such as @cuda_cudart, that XLA and JAX expect.

`hermetic_repositories = True` declares them. Their targets forward to targets of @local_config_cuda, which the table
names relative to its //cuda package.
"""

def _sibling(library, headers = None, links = {}, static_with = "cuda", programs = [], aliases = {}):
    """Describes one sibling.

    Args:
      library: The catalog's name of the library whose version goes in version.bzl.
      headers: The target that `:headers` forwards to. Defaults to LIBRARY_own_headers.
      links: For each library target, [shared targets] or [shared targets, static targets].
      static_with: The X of rules_ml_toolchain's link_X_static_libs, the flag that chooses the static targets.
      programs: The toolkit's programs that the sibling has in bin/.
      aliases: Other targets, as {name: actual}.

    Returns:
      A struct of the arguments.
    """
    return struct(
        library = library,
        headers = headers or library + "_own_headers",
        links = links,
        static_with = static_with,
        programs = programs,
        aliases = aliases,
    )

def _shared_or_static(library, **others):
    return _sibling(library, links = dict(others, **{library: [[library], [library + "_static"]]}))

SIBLINGS = {
    "cuda_cccl": _sibling("cccl"),
    "cuda_crt": _sibling("cudart"),
    "cuda_cublas": _shared_or_static("cublas", cublasLt = [["cublasLt"], ["cublasLt_static"]]),
    "cuda_cudart": _sibling(
        "cudart",
        # XLA expects the driver API with the runtime. //cuda:cudart itself follows the flag for static linking.
        links = {"cudart": [["cudart", "cuda_driver"]]},
        aliases = {"cuda_driver": "cuda_driver", "include/cuda.h": "cuda/include/cuda.h", "static": "cudart_static"},
    ),
    "cuda_cudnn": _sibling(
        "cudnn",
        headers = "cudnn_headers",
        links = {"cudnn": [["cudnn"], ["//hermetic:static_cudnn"]]},
        static_with = "cudnn",
    ),
    "cuda_cufft": _shared_or_static("cufft"),
    "cuda_culibos": _sibling("cudart", aliases = {"culibos_static_library": "culibos"}),
    "cuda_cupti": _sibling("cupti", headers = "cupti_headers", links = {"cupti": [["cupti"], ["cupti_static"]]}),
    "cuda_curand": _shared_or_static("curand"),
    "cuda_cusolver": _shared_or_static("cusolver"),
    "cuda_cusparse": _shared_or_static("cusparse"),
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
    "cuda_nvjitlink": _shared_or_static("nvjitlink"),
    "cuda_nvml": _sibling("nvml", headers = "nvml_headers", aliases = {"nvml": "nvml"}),
    "cuda_nvprune": _sibling("cudart", programs = ["nvprune"]),
    "cuda_nvptxcompiler": _sibling("nvptxcompiler", aliases = {"nvptxcompiler": "nvptxcompiler"}),
    "cuda_nvrtc": _sibling("nvrtc", links = {"nvrtc": [["nvrtc"], ["nvrtc_static"]]}, static_with = "nvrtc"),
    "cuda_nvtx": _sibling("nvtx"),
    "cuda_nvvm": _sibling("cudart", aliases = {"cicc": "cuda/nvvm/bin/cicc"}),
    "cuda_profiler_api": _sibling("cudart"),
    "nvidia_nvshmem": _sibling("nvshmem", headers = "nvshmem_headers", links = {"nvshmem": [["nvshmem"]]}),
}

# Files that XLA looks for in a sibling's runfiles, as {sibling: {target: (directory, target that has the files)}}.
PLACED_FILES = {
    "cuda_nvcc": {"nvvm": ("nvvm/libdevice", "cuda-nvvm")},
    "cuda_nvvm": {"nvvm": ("nvvm/libdevice", "cuda-nvvm")},
    "nvidia_nvshmem": {"libnvshmem_device": ("lib", "nvshmem_bitcode")},
}
