"""Shares out the attributes that a macro is given among the targets that it declares."""

load(":selects.bzl", "as_list")

# These say for which configurations and machines a target is, so its helpers need them too.
_COMMON = [
    "compatible_with",
    "exec_compatible_with",
    "features",
    "restricted_to",
    "target_compatible_with",
    "testonly",
    "toolchains",
]

# The macros add to these.
_LISTS = [
    "additional_compiler_inputs",
    "additional_linker_inputs",
    "copts",
    "data",
    "deps",
    "features",
    "hdrs",
    "implementation_deps",
    "linkopts",
    "srcs",
    "target_compatible_with",
]

def given(attributes):
    """Leaves out those that are None, which to a rule means unset, and gives lists one form."""
    return {name: as_list(value) if name in _LISTS else value for name, value in attributes.items() if value != None}

def pick(attributes, names):
    """Returns those of some attributes that are set."""
    return {name: attributes[name] for name in names if name in attributes}

def omit(attributes, names):
    """Returns all but some attributes."""
    return {name: value for name, value in attributes.items() if name not in names}

def for_helper(attributes):
    """Returns the attributes of a private target that does part of the work of another.

    Args:
      attributes: Those of the other.

    Returns:
      A dictionary.
    """
    helper = pick(attributes, _COMMON)
    tags = list(attributes.get("tags", []))
    helper["tags"] = tags if "manual" in tags else tags + ["manual"]
    helper["visibility"] = ["//visibility:private"]
    properties = attributes.get("exec_properties")
    if type(properties) == "dict":
        # A key such as "test.gpu" is for a group of actions that only the other target has.
        helper["exec_properties"] = {key: value for key, value in properties.items() if "." not in key}
    return helper
