"""The macros that @cuda//:defs.bzl exports."""

load("@local_config_cuda//private:for_rules_cuda.bzl", "TOOLKIT")

def if_cuda_toolkit_version_ge(version, if_true, if_false = []):
    """Returns `if_true` if the toolkit's release is at least `version`, a tuple such as (12, 4)."""
    release = [int(part) for part in TOOLKIT.release.split(".") if part]
    return if_true if release >= list(version) else if_false

def if_local_cuda_toolkit(if_true, if_false = []):
    """Returns `if_true` unless the toolkit is pinned."""
    return if_false if TOOLKIT.is_pinned else if_true

def if_deliverable_cuda_toolkit(if_true, if_false = []):
    """Returns `if_true` if the toolkit is pinned."""
    return if_true if TOOLKIT.is_pinned else if_false

def if_cuda_clang(if_true, if_false = []):
    """Selects `if_true` if the device compiler is clang."""
    return select({Label("//cuda:compiler_is_clang"): if_true, "//conditions:default": if_false})

def additional_header_deps(_component_name):
    """Returns [], since each target of @cuda already depends on the headers that it includes."""
    return []

def any_or_first(*paths):
    """Returns a file that matches one of the glob patterns, or else the first pattern."""
    return (native.glob(paths, allow_empty = True) + list(paths))[0]
