"""The features that our C++ toolchain has for compiling CUDA sources."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:nvcc_defaults.bzl", "NVCC_DEFAULTS", "feature_off_flag")
load("//cuda/private/util:cc_toolchain.bzl", "COMPILES_KERNELS")
load(":flag_sets.bzl", "LINK", "escape", "fixed", "if_equal")

_COMPILE = ["c++-compile", "c++-header-parsing"]

def _only_for_kernels(name, flag, unless = []):
    """Returns a feature that adds a flag only to compiles with `-x cuda`, so that plain C++ keeps its cache key."""
    variable = "user_compile_flags"
    group = cc.flag_group(
        expand_if_available = variable,
        iterate_over = variable,
        flag_groups = [if_equal(variable, word, flags = [escape(flag)]) for word in ["cuda", "-xcuda"]],
    )
    conditions = [cc.with_feature_set(not_features = unless)]
    flag_set = cc.flag_set(actions = _COMPILE, flag_groups = [group], with_features = conditions)
    return cc.feature(name = name, enabled = True, flag_sets = [flag_set])

def kernel_features(toolchain, archs, defaults_off):
    """Returns the features for CUDA sources.

    Args:
      toolchain: cudaconf's description of the compiler.
      archs: The value of the flag //:archs.
      defaults_off: The keys of NVCC_DEFAULTS that the build turns off.

    Returns:
      A list of features.
    """
    links = [] if toolchain["kind"] == "msvc-cl" else LINK  # With Visual C++, links do not go through cudacc.
    features = [cc.feature(name = COMPILES_KERNELS, enabled = True)]
    for name, flags in toolchain["features"].items():
        features.append(cc.feature(name = name, flag_sets = fixed(["c++-compile"] + links, flags)))
    for name in NVCC_DEFAULTS:
        features.append(cc.feature(name = name, enabled = name not in defaults_off))
        features.append(_only_for_kernels("reports_no_" + name, feature_off_flag(name), unless = [name]))
    features.append(_only_for_kernels("cuda_key", "--cudacc-key=" + toolchain["key"]))
    if archs:
        # A target's own `archs` attribute passes --cudacc-archs, which overrides this flag in any order.
        features.append(_only_for_kernels("cuda_archs", "--cudacc-build-archs=" + archs))
    return features
