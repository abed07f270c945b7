"""Finds the C++ toolchain of a rule, and its features."""

load("@cuda_configure_support//:cc.bzl", "cc")

CC_TOOLCHAIN_TYPE = "@bazel_tools//tools/cpp:toolchain_type"

# Features that mark our own C++ toolchains. CUDA's has both, and SYCL's has only the first.
COMPILER_IS_CUDACC = "compiler_is_cudacc"
COMPILES_KERNELS = "compiles_cuda_kernels"

TOOLCHAIN_RULE = dict(
    fragments = ["cpp"],
    toolchains = [CC_TOOLCHAIN_TYPE],
)

TOOLCHAIN_ATTRS = {
    "_cc_toolchain": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    # One action runs programs of the C++ toolchain and of the toolkit, so both need one execution platform.
    "_use_auto_exec_groups": attr.bool(default = False),
}

def find_toolchain(ctx):
    """Returns the C++ toolchain, whether --crosstool_top or resolution chose it.

    Args:
      ctx: The context of a rule that has TOOLCHAIN_ATTRS and TOOLCHAIN_RULE.

    Returns:
      A CcToolchainInfo.
    """
    resolves = getattr(cc.common, "is_cc_toolchain_resolution_enabled_do_not_use", None)
    if resolves and not resolves(ctx = ctx):
        return ctx.attr._cc_toolchain[cc.common.CcToolchainInfo]
    resolved = ctx.toolchains[CC_TOOLCHAIN_TYPE]
    return getattr(resolved, "cc", resolved)

def configure_features(ctx, toolchain, requested = [], unsupported = []):
    """Returns the feature configuration for a rule's own actions."""
    return cc.common.configure_features(
        ctx = ctx,
        cc_toolchain = toolchain,
        requested_features = [name for name in ctx.features + requested if name not in unsupported],
        unsupported_features = ctx.disabled_features + unsupported,
    )

def has_feature(features, name):
    """Says whether a feature is on in the result of `configure_features`."""
    return cc.common.is_enabled(feature_configuration = features, feature_name = name)
