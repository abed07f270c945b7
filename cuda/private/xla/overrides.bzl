"""Checks, under Bzlmod, that the siblings which rules_ml_toolchain sees are ours."""

_LEFT_OUT = """

error[mixed-toolkits]: MODULE.bazel has no override_repo for {names}.
  rules_ml_toolchain, and the modules that use its extensions, would take that from a second toolkit.
  Fix: Add each to use_repo and to override_repo, as docs/xla.md shows.
"""

def _aspect_impl(_, ctx):
    # $(location) resolves a repository's name as the aspect's target does, and fetches nothing.
    left_out = []
    for ours, name in ctx.attr._siblings.items():
        text = "$(location @{}//:version.bzl)".format(name)
        if ctx.expand_location(text, [ours]) == text:
            left_out.append("@" + name)
    if left_out:
        fail(_LEFT_OUT.format(names = ", ".join(left_out)))
    return []

def overrides_aspect(siblings):
    """Returns the check, for any target of rules_ml_toolchain.

    Args:
      siblings: By the label of our version.bzl, the name of each sibling that rules_ml_toolchain imports.

    Returns:
      An aspect.
    """
    files = attr.label_keyed_string_dict(default = siblings, allow_files = True)
    return aspect(implementation = _aspect_impl, attrs = {"_siblings": files})
