"""Finds the CUDA toolchain and the C++ toolchain of a rule."""

load("//cuda/private/util:cc_toolchain.bzl", "CC_TOOLCHAIN_TYPE", "configure_features", "find_toolchain")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")

RULE_TOOLCHAINS = [CC_TOOLCHAIN_TYPE, CUDA_TOOLCHAIN_TYPE]

# These features need actions or inputs that Bazel gives only to its own C++ compiles. Our rules implement
# layering_check and parse_headers themselves. The other features affect only speed or diagnostics.
UNSUPPORTED_FEATURES = [
    "autofdo",
    "cs_fdo_instrument",
    "cs_fdo_optimize",
    "fdo_optimize",
    "fdo_prefetch_hints",
    "header_modules",
    "layering_check",
    "memprof_optimize",
    "module_maps",
    "parse_headers",
    "propeller_optimize",
    "serialized_diagnostics_file",
    "thin_lto",
    "use_header_modules",
    "xbinaryfdo",
]

_BUILD_FLAGS = ["copt", "cxxopt"]

def find_host(ctx, build_flags = _BUILD_FLAGS, skipped_flags = []):
    """Returns the C++ toolchain of a rule, with the features that hold for CUDA sources.

    Args:
      ctx: The rule's context.
      build_flags: As for `find_tools`.
      skipped_flags: As for `find_tools`.

    Returns:
      A struct of `toolchain`, `features`, `is_msvc`, `skipped_flags`, and the build's `copts` and `cxxopts`.
    """
    toolchain = find_toolchain(ctx)
    return struct(
        copts = ctx.fragments.cpp.copts if "copt" in build_flags else [],
        cxxopts = ctx.fragments.cpp.cxxopts if "cxxopt" in build_flags else [],
        skipped_flags = skipped_flags,
        toolchain = toolchain,
        features = configure_features(ctx, toolchain, unsupported = UNSUPPORTED_FEATURES),
        is_msvc = toolchain.compiler in ["msvc-cl", "clang-cl"],
    )

def find_cuda(ctx):
    """Returns the CudaToolchainInfo of a rule. It fails if CUDA is off."""
    cuda = ctx.toolchains[CUDA_TOOLCHAIN_TYPE].cuda
    return fail("\n\n" + cuda.problem + "\n") if cuda.problem else cuda

def find_tools(ctx, build_flags = _BUILD_FLAGS, skipped_flags = []):
    """Returns what the other functions of `cuda_common` take as `tools`. It fails if CUDA is off.

    Args:
      ctx: The context of a rule that has `cuda_common.attrs`, `cuda_common.toolchains` and the fragment "cpp".
      build_flags: Which of the build's flags apply to the rule's sources. Defaults to ["copt", "cxxopt"].
      skipped_flags: Flags of the C++ toolchain to leave out, by default none. "-std=" stands for any value of -std.

    Returns:
      A struct of `cuda`, a CudaToolchainInfo, and `host`, which is internal.
    """
    return struct(cuda = find_cuda(ctx), host = find_host(ctx, build_flags, skipped_flags))

def wants_feature(ctx, name):
    """Says whether the target or --features asks for a feature, even one that the C++ toolchain does not define."""
    return name in ctx.features and name not in ctx.disabled_features
