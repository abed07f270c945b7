"""The names of Bazel's C++ actions, and shorthands for the flag sets of a C++ toolchain."""

load("@cuda_configure_support//:cc.bzl", "cc")

CXX_COMPILE = ["c++-compile", "c++-header-parsing", "c++-module-compile", "c++-module-codegen", "linkstamp-compile"]
COMPILE = CXX_COMPILE + ["c-compile", "assemble", "preprocess-assemble", "lto-backend"]
SHARED_LINK = ["c++-link-dynamic-library", "c++-link-nodeps-dynamic-library"]
LINK = ["c++-link-executable"] + SHARED_LINK
LTO_INDEX = ["lto-index-for-executable", "lto-index-for-dynamic-library", "lto-index-for-nodeps-dynamic-library"]

def escape(text):
    """Keeps Bazel from taking a percent sign for the start of a variable."""
    return text.replace("%", "%%")

def fixed(actions, flags, on = [], off = []):
    """Returns the flag sets that pass literal flags to some actions.

    Args:
      actions: The names of the actions.
      flags: The flags. The list may be empty.
      on: Features that must be on.
      off: Features that must be off.

    Returns:
      A list of flag sets.
    """
    if not flags:
        return []
    return [cc.flag_set(
        actions = actions,
        flag_groups = [cc.flag_group(flags = [escape(flag) for flag in flags])],
        with_features = [cc.with_feature_set(features = on, not_features = off)],
    )]

def _variable_flag_sets(actions, variable, flags, iterate_over):
    flags = [flag.replace("{}", "%{" + variable + "}") for flag in flags]
    group = cc.flag_group(flags = flags, expand_if_available = variable, iterate_over = iterate_over)
    return [cc.flag_set(actions = actions, flag_groups = [group])]

def if_set(actions, variable, *flags):
    """Returns flag sets that apply if the action has the build variable. In the flags, {} stands for its value."""
    return _variable_flag_sets(actions, variable, flags, iterate_over = None)

def for_each(actions, variable, *flags):
    """Like `if_set`, but repeats the flags for each item of a list variable."""
    return _variable_flag_sets(actions, variable, flags, iterate_over = variable)

def if_equal(variable, value, **group):
    """Returns a flag group that applies only where a build variable equals `value`."""
    return cc.flag_group(expand_if_equal = cc.variable_with_value(name = variable, value = value), **group)

def environment(actions, variables):
    """Returns the environment sets that give a dictionary of variables to some actions."""
    entries = [cc.env_entry(key = name, value = escape(value)) for name, value in variables.items()]
    return [cc.env_set(actions = actions, env_entries = entries)] if entries else []
