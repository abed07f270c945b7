"""The check that no sibling is left out of override_repo."""

load("%{cuda_configure}//cuda/private/xla:overrides.bzl", "overrides_aspect")

_overrides = overrides_aspect({Label("@{}//:version.bzl".format(name)): name for name in %{siblings_to_override}})

def _check_impl(_):
    return []

overrides_check = rule(
    implementation = _check_impl,
    attrs = {"ml_toolchain": attr.label(aspects = [_overrides])},
)
