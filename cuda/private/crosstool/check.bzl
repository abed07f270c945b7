"""Checks that the C++ toolchain can compile CUDA sources, which TensorFlow's macros hand to it."""

load("@cuda_configure_support//:cc.bzl", "cc")
load(
    "//cuda/private/util:cc_toolchain.bzl",
    "COMPILES_KERNELS",
    "TOOLCHAIN_ATTRS",
    "TOOLCHAIN_RULE",
    "configure_features",
    "find_toolchain",
    "has_feature",
)

def _compiles_kernels(ctx, toolchain):
    if has_feature(configure_features(ctx, toolchain), COMPILES_KERNELS):
        return True

    # A toolchain from the user's own template lacks that feature, so then accept any toolchain but Bazel's default.
    is_default = toolchain.target_gnu_system_name == "local" or "local_config_cc/" in toolchain.compiler_executable
    return ctx.attr.has_own_crosstool and not is_default

def _toolchain_check_impl(ctx):
    # Another toolchain would fail on the first kernel, with a message about something else.
    compiles_kernels = _compiles_kernels(ctx, find_toolchain(ctx))
    if ctx.attr.message and not compiles_kernels:
        fail("\n\n" + ctx.attr.message + "\n")
    return [cc.Info(), config_common.FeatureFlagInfo(value = str(compiles_kernels))]

toolchain_check = rule(
    doc = "Tells a config_setting whether the C++ toolchain compiles kernels.",
    implementation = _toolchain_check_impl,
    attrs = dict(
        TOOLCHAIN_ATTRS,
        has_own_crosstool = attr.bool(doc = "Whether crosstool/BUILD is the user's template."),
        message = attr.string(doc = "The error if the toolchain cannot compile kernels. Empty means no error."),
    ),
    **TOOLCHAIN_RULE
)
