"""Decides the on/off settings that the CUDA repository rule must know before it runs cudaconf.

cudaconf does not run at all with CUDA off, so these cannot be left to it. It gets the results in settings.json, and
does not read the variables again.
"""

load(":machine.bzl", "is_on", "variable")
load(":module_file.bzl", "attributes_written_in_tag")

def _switch(source = "", text = "", on = False):
    """Returns a Value of go/internal/settings. `source` is the variable or attribute that set it, or "" if unset."""
    return struct(source = source, text = text, on = on)

def _read(repository_ctx, switched_off, name, attribute):
    """Reads a switch from its variable, or else from its attribute."""
    if variable(repository_ctx, name):
        return _switch(name, variable(repository_ctx, name), is_on(repository_ctx, name))
    if attribute in switched_off:
        return _switch("attribute " + attribute, "0", False)
    return _switch("attribute " + attribute, "1", True) if getattr(repository_ctx.attr, attribute) else _switch()

def decide_switches(repository_ctx):
    """Reads the switches.

    Args:
      repository_ctx: The CUDA repository's context.

    Returns:
      A struct with these fields:
        enabled: Whether CUDA is configured.
        keeps_toolchain: Whether the user's C++ toolchain is kept.
        asked_to_keep: Whether keep_cc_toolchain or its variable is the reason, rather than hermetic_repositories.
        prefers_local_toolkit: Whether an installed toolkit is used even if one is pinned.
        switched_off: The attributes that the user set to False. Any other False attribute is unset.
        values: The switches for cudaconf, by the name of their variable.
    """
    attr = repository_ctx.attr
    written = attributes_written_in_tag(repository_ctx) if attr.has_tag else attr.false_switches
    switched_off = [name for name in attr.false_switches if name in written]
    enabled = _read(repository_ctx, switched_off, "TF_NEED_CUDA", "enabled")
    keep = _read(repository_ctx, switched_off, "CUDA_KEEP_CC_TOOLCHAIN", "keep_cc_toolchain")
    asked_to_keep = keep.on
    if attr.hermetic_repositories and not keep.source:
        keep = _switch("USE_HERMETIC_CC_TOOLCHAIN", on = is_on(repository_ctx, "USE_HERMETIC_CC_TOOLCHAIN", True))
    return struct(
        asked_to_keep = asked_to_keep,
        enabled = enabled.on,
        keeps_toolchain = keep.on,
        prefers_local_toolkit = attr.hermetic_repositories and bool(variable(repository_ctx, "LOCAL_CUDA_PATH")),
        switched_off = switched_off,
        values = {"CUDA_KEEP_CC_TOOLCHAIN": keep, "TF_NEED_CUDA": enabled},
    )
