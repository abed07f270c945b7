"""Helps a macro divide its attributes between its main target and its helper targets."""

load(":selects.bzl", "as_list")

# These attributes say where and how a target can be built, so its helper targets need them too.
_COMMON = [
    "compatible_with",
    "exec_compatible_with",
    "features",
    "restricted_to",
    "target_compatible_with",
    "testonly",
    "toolchains",
]

# The macros append to these attributes, which must therefore be lists or select()s.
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

def without_unset(attributes):
    """Drops the attributes that are None, which means unset, and turns tuples and depsets into lists."""
    return {name: as_list(value) if name in _LISTS else value for name, value in attributes.items() if value != None}

def pick(attributes, names):
    """Returns only the named attributes."""
    return {name: attributes[name] for name in names if name in attributes}

def omit(attributes, names):
    """Returns all but the named attributes."""
    return {name: value for name, value in attributes.items() if name not in names}

def for_helper(attributes):
    """Returns the attributes of a helper target: a private target that does part of the work of a macro's main target.

    Args:
      attributes: The attributes of the main target.

    Returns:
      A dictionary.
    """
    helper = pick(attributes, _COMMON)
    tags = list(attributes.get("tags", []))
    helper["tags"] = tags if "manual" in tags else tags + ["manual"]
    helper["visibility"] = ["//visibility:private"]
    properties = attributes.get("exec_properties")
    if type(properties) == "dict":
        # A key such as "test.gpu" is for an execution group that only the main target has.
        helper["exec_properties"] = {key: value for key, value in properties.items() if "." not in key}
    return helper
