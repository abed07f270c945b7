"""Stops TensorFlow's macros from giving kernels to a C++ toolchain that is not ours."""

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

def _takes_kernels(ctx, toolchain):
    if has_feature(configure_features(ctx, toolchain), COMPILES_KERNELS):
        return True

    # A toolchain from the user's own template has no mark, so only Bazel's default one is known not to be it.
    is_default = toolchain.target_gnu_system_name == "local" or "local_config_cc/" in toolchain.compiler_executable
    return ctx.attr.has_own_crosstool and not is_default

def _toolchain_check_impl(ctx):
    # Another toolchain would fail on the first kernel, with a message about something else.
    takes_kernels = _takes_kernels(ctx, find_toolchain(ctx))
    if ctx.attr.message and not takes_kernels:
        fail("\n\n" + ctx.attr.message + "\n")
    return [cc.Info(), config_common.FeatureFlagInfo(value = str(takes_kernels))]

toolchain_check = rule(
    doc = "Tells a config_setting whether the C++ toolchain compiles kernels.",
    implementation = _toolchain_check_impl,
    attrs = dict(
        TOOLCHAIN_ATTRS,
        has_own_crosstool = attr.bool(doc = "Whether crosstool/BUILD is the user's template."),
        message = attr.string(doc = "If there is one, it stops analysis under any other toolchain."),
    ),
    **TOOLCHAIN_RULE
)
