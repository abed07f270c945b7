"""Shares out the attributes that a macro is given among the targets that it declares."""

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

def given(attributes):
    """Leaves out those that are None, which to a rule means unset."""
    return {name: value for name, value in attributes.items() if value != None}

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
