"""The conditions and compiler flags of TensorFlow's macros.

`repository` and `toolkit` are the data of a generated repository, as packages/README.md describes.
"""

load("//cuda/private/util:conditions.bzl", "if_setting")

# cudacc ignores this flag. Any other compiler prints it in its error, where it tells the user what to do.
_WRONG_TOOLCHAIN_NOTE = (
    "'--cudacc-note=These flags are for the C++ toolchain of cuda_configure, and Bazel chose another. " +
    "To keep yours, use cuda_library, and set keep_cc_toolchain. To use ours, leave that unset, and add " +
    "--extra_toolchains={}//toolchains:all last.'"
)

# The value of `arch_copts` for a target that names its own architectures.
NO_ARCH_COPTS = {"clang": ["--no-cuda-include-ptx=all"], "nvcc": []}

def if_cuda(repository, if_true, if_false = []):
    return if_setting(repository, "//:is_cuda_enabled", if_true, if_false)

def by_compiler(repository, toolkit, if_clang, if_nvcc, if_cuda_off = []):
    if not toolkit.is_configured:
        return if_cuda_off
    return select({
        repository.label("//cuda:using_clang"): if_clang,
        repository.label("//cuda:using_nvcc"): if_nvcc,
        "//conditions:default": if_cuda_off,
    })

def if_hermetic_clang(repository, toolkit, if_true, if_false):
    if toolkit.is_configured and repository.hermetic_repositories and repository.keep_cc_toolchain:
        return if_setting(repository, "//cuda:using_clang", if_true, if_false)
    return if_false

def _optimization(repository):
    return if_setting(repository, "//cuda:using_clang_opt", ["-O3"], [])

def default_copts(repository, toolkit, arch_copts):
    """Computes cuda_default_copts().

    Args:
      repository: The generated REPOSITORY.
      toolkit: The generated TOOLKIT.
      arch_copts: The flags that name the architectures, as a list for "nvcc" and a list for "clang".

    Returns:
      The flags with which our C++ toolchain compiles a source as CUDA.
    """
    note = [_WRONG_TOOLCHAIN_NOTE.format(repository.name_for_users)]
    for_clang = arch_copts["clang"] + ["-Xcuda-fatbinary", "--compress-all"]
    for_nvcc = arch_copts["nvcc"] + ["-Xcuda-fatbinary=--compress-all", "-nvcc_options=expt-relaxed-constexpr"]
    return (
        if_setting(repository, "//device:under_foreign_toolchain", note, []) +
        if_cuda(repository, ["-x", "cuda", "-DGOOGLE_CUDA=1"]) +
        _optimization(repository) +
        by_compiler(repository, toolkit, for_clang, for_nvcc)
    )

def copts_for_kept_toolchain(repository):
    """Returns the flags that give the macros of cuda:defs.bzl TensorFlow's defaults."""
    flags = ["--cudacc-like-tensorflow", "-DGOOGLE_CUDA=1", "-Xcuda-fatbinary=--compress-all"]
    return if_cuda(repository, flags) + _optimization(repository)

def archs_copts(repository, archs):
    """Passes a target's architectures to cudacc.

    Args:
      repository: The generated REPOSITORY.
      archs: The target's `archs`: a list, a string or None.

    Returns:
      A list with one flag, or an empty list if the target names no architecture.
    """
    if type(archs) == "select":
        fail("archs cannot be a select(). Use --{}//:archs to vary the architectures by build.".format(
            repository.name_for_users,
        ))
    text = archs if type(archs) == "string" else ",".join(archs or [])

    # Bazel splits copts as a shell would, and expands $.
    return ["'--cudacc-archs={}'".format(text.replace("'", " ").replace("$", "$$"))] if text.strip() else []
