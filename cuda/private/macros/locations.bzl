"""Lets $(location) name a label that a macro has moved from a target to one of its helpers."""

load("//cuda/private/util:attributes.bzl", "pick")
load("//cuda/private/util:selects.bzl", "keep_labels")

def _is_named(label, texts, present):
    name = label.rpartition(":")[2]
    return name + ")" in texts and '"' + name + '"' not in present and ":" + name + '"' not in present

def labels_in_locations(attributes, names, labels, present):
    """Returns the labels that a $(location) in some attributes may name. It goes by text, so it may return too many.

    Args:
      attributes: The attributes of a target.
      names: The names of the attributes in which $(location) is expanded.
      labels: The candidates.
      present: Labels to leave out, because the rule in question already has them.

    Returns:
      A list or a select().
    """
    texts = repr(pick(attributes, names))
    return keep_labels(labels, _is_named, texts, repr(present)) if "$(" in texts else []

def with_locations(attributes, moved, kept = []):
    """Adds the labels that `args`, `env` and `linkopts` name in $(location) to `data` or `additional_linker_inputs`.

    Args:
      attributes: The attributes of a target.
      moved: The labels of the user's `srcs` and `deps` that the macro may have moved to a helper target.
      kept: The labels that the target still has.

    Returns:
      The changed attributes.
    """
    attributes = dict(attributes)
    for holder, names in {"additional_linker_inputs": ["linkopts"], "data": ["args", "env"]}.items():
        given = attributes.get(holder, [])
        missing = labels_in_locations(attributes, names, moved, [given, kept])
        if missing:
            attributes[holder] = given + missing
    return attributes
