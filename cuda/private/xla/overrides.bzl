"""Checks, under Bzlmod, that override_repo has given rules_ml_toolchain cuda_configure's sibling repositories."""

_NOT_OVERRIDDEN = """

error[mixed-toolkits]: MODULE.bazel has no override_repo for {names}.
  rules_ml_toolchain, and the modules that use its extensions, would take that from a second toolkit.
  Fix: Add each to use_repo and to override_repo, as docs/xla.md shows.
"""

def _aspect_impl(_, ctx):
    # $(location) resolves @NAME as rules_ml_toolchain would, without fetching it. The text stays unexpanded unless
    # @NAME is the repository of version_file.
    not_overridden = []
    for version_file, name in ctx.attr._siblings.items():
        text = "$(location @{}//:version.bzl)".format(name)
        if ctx.expand_location(text, [version_file]) == text:
            not_overridden.append("@" + name)
    if not_overridden:
        fail(_NOT_OVERRIDDEN.format(names = ", ".join(not_overridden)))
    return []

def overrides_aspect(siblings):
    """Returns an aspect that makes the check when it is applied to any target of rules_ml_toolchain.

    Args:
      siblings: For each sibling that rules_ml_toolchain imports, the label of its version.bzl and its name.

    Returns:
      An aspect.
    """
    files = attr.label_keyed_string_dict(default = siblings, allow_files = True)
    return aspect(implementation = _aspect_impl, attrs = {"_siblings": files})
