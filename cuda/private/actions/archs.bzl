"""Predicts the architectures of a compile, since Bazel needs the actions of each one declared during analysis.

cudacc makes the real decision when it runs. If the prediction was wrong, it compiles the source in one action.
"""

_SEPARATORS = ",;\"'[]\t\r\n"
_DECORATIONS = ["compute", "sm", "+ptx", "-real", "-virtual", "_", "-", "."]

# Every flag of nvcc or clang that names architectures contains one of these.
_ARCH_FLAG_PARTS = ["gencode", "generate-code", "gpu-arch", "offload-arch", " -arch"]

# cudacc lets nvcc compile at most this many architectures at once.
_MAX_PARALLEL = 4

def _parse_names(text):
    """Returns names such as "90a", or None if the text has a word such as `all`."""
    for separator in _SEPARATORS.elems():
        text = text.replace(separator, " ")
    text = text.lower()
    for decoration in _DECORATIONS:
        text = text.replace(decoration, "")
    names = {name: True for name in text.split(" ") if name}.keys()
    return names if all([name.rstrip("af").isdigit() for name in names]) else None

def predict_archs(cuda, archs, flags):
    """Predicts which architectures a source is compiled for.

    Args:
      cuda: The CudaToolchainInfo.
      archs: The target's `archs` attribute.
      flags: The flags of the compile.

    Returns:
      A struct of `names`, which is None unless they are certain, and the number of `cores` that one action would use.
    """
    chosen = ",".join(archs) or cuda.archs_flag
    line = " " + " ".join([flag for flag in flags if "/" not in flag])  # A path names no architecture.
    has_arch_flags = any([text in line for text in _ARCH_FLAG_PARTS])
    names = _parse_names(chosen or ("" if has_arch_flags else ",".join(cuda.configured_archs)))
    count = _MAX_PARALLEL if names == None else min(max(len(names), 1), _MAX_PARALLEL)
    return struct(names = None if has_arch_flags else names, cores = count if cuda.compiler == "nvcc" else 1)
