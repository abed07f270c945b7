"""The architectures that the flags of a build ask for."""

load(":flags.bzl", "FlagInfo")

# The stand-in for rules_cuda registers a toolchain of this type, whose `archs` field has the value of its flag. A
# label of that flag would not work, since most builds do not have the module.
_OTHER_FLAG = Label("//cuda/private:other_archs_flag")

# Bazel 5 and earlier have no optional toolchains, and the stand-in does not run on them.
_TOOLCHAINS = [
    config_common.toolchain_type(_OTHER_FLAG, mandatory = False),
] if hasattr(config_common, "toolchain_type") else []

def _build_archs_impl(ctx):
    other = ctx.toolchains[_OTHER_FLAG] if _TOOLCHAINS else None
    return [FlagInfo(value = ctx.attr.flag[FlagInfo].value or (other.archs if other else ""))]

build_archs = rule(
    doc = "The value of the flag //:archs, or else that of rules_cuda's flag, so that a half-ported program uses one list.",
    implementation = _build_archs_impl,
    attrs = {"flag": attr.label(providers = [FlagInfo])},
    toolchains = _TOOLCHAINS,
)
