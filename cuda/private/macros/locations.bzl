"""Lets $(location) name a label that a macro has moved from a target to one of its helpers."""

load("//cuda/private/util:attributes.bzl", "pick")
load("//cuda/private/util:selects.bzl", "keep_labels")

def _is_located(label, texts, found):
    name = label.rpartition(":")[2]
    return name + ")" in texts and '"' + name + '"' not in found and ":" + name + '"' not in found

def located(attributes, names, labels, found):
    """Returns the labels that a $(location) in some attributes may name.

    Args:
      attributes: Those of a target.
      names: The attributes that are expanded.
      labels: The candidates.
      found: Labels to leave out, because the rule in question already has them.

    Returns:
      A list or a select().
    """
    texts = repr(pick(attributes, names))
    return keep_labels(labels, _is_located, texts, repr(found)) if "$(" in texts else []

def with_locations(attributes, moved, kept = []):
    """Adds to `data` and `additional_linker_inputs` what `args`, `env` and `linkopts` locate.

    Args:
      attributes: Those of a rule.
      moved: The labels of the user's `srcs` and `deps` that the rule may lack.
      kept: Those that it has.

    Returns:
      The attributes to give it.
    """
    attributes = dict(attributes)
    for holder, names in {"additional_linker_inputs": ["linkopts"], "data": ["args", "env"]}.items():
        given = attributes.get(holder, [])
        missing = located(attributes, names, moved, [given, kept])
        if missing:
            attributes[holder] = given + missing
    return attributes
