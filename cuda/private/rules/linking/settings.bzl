"""Rules that expose the build's link settings, which other rules and select() cannot read directly."""

load("//cuda/private/rules:flags.bzl", "FlagInfo")
load(":relocatable.bzl", "LTO_FEATURE", "may_be_relocatable")

def _build_is_relocatable_impl(ctx):
    by_flag = may_be_relocatable(ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts)
    return [config_common.FeatureFlagInfo(value = str(by_flag or LTO_FEATURE in ctx.features))]

build_is_relocatable = rule(
    doc = "Tells a config_setting whether the build's flags make all device code relocatable.",
    implementation = _build_is_relocatable_impl,
    fragments = ["cpp"],
)

def _dynamic_mode_impl(ctx):
    return [FlagInfo(value = ctx.attr.value)]

dynamic_mode = rule(
    doc = "The value of --dynamic_mode.",
    implementation = _dynamic_mode_impl,
    attrs = {"value": attr.string()},
)

def _empty_toolchain_impl(_ctx):
    return [platform_common.ToolchainInfo()]

empty_toolchain = rule(
    doc = "A toolchain with no content. Rules check only whether it is registered.",
    implementation = _empty_toolchain_impl,
)
