"""Edits a list attribute in a macro, whether or not it has a select()."""

# Applied in this order outside of strings, these replacements turn the repr of a select() into JSON.
_TO_JSON = [("select({", "{"), ("})", "}"), ("(", "["), (",)", "]"), (")", "]"), (" + ", ","), ("None", "[]")]

def _terms(value):
    """Returns the lists and dictionaries that a select() is the sum of. Starlark shows them only in its repr."""
    pieces = repr(value).replace("\\\\", "\\u005c").replace("\\\"", "\\u0022").split("\"")
    for i in range(1, len(pieces), 2):
        if pieces[i - 1].endswith("Label("):
            pieces[i - 1] = pieces[i - 1][:-len("Label(")]
            pieces[i] = "@@" + pieces[i].lstrip("@")  # buildifier: disable=canonical-repository
            pieces[i + 1] = pieces[i + 1][len(")"):]
    for i in range(0, len(pieces), 2):
        for old, new in _TO_JSON:
            pieces[i] = pieces[i].replace(old, new)
    return json.decode("[" + "\"".join(pieces) + "]")

def as_list(value):
    """Returns the value of a list attribute in a form that a list can be added to.

    Args:
      value: A list, a tuple, a depset, or a select() in which None may stand for the empty list.

    Returns:
      A list or a select().
    """
    if type(value) in ["depset", "tuple"]:
        return value.to_list() if type(value) == "depset" else list(value)
    if type(value) != "select" or ": None" not in repr(value):
        return value
    total = []
    for term in _terms(value):
        total = total + (select(term) if type(term) == "dict" else term)
    return total

def _filter(labels, is_kept, arguments):
    return [label for label in labels if is_kept(str(label), *arguments)]

def keep_labels(labels, is_kept, *arguments):
    """Filters a list of labels.

    Args:
      labels: A list, or a sum of lists and select()s.
      is_kept: A function that takes the text of a label.
      *arguments: Further arguments of that function. Bazel 4 must load this file, and has no closures.

    Returns:
      A value of the same shape, or an empty list if no configuration has a label left.
    """
    kept = []
    for term in _terms(labels) if type(labels) == "select" else [labels]:
        if type(term) != "dict":
            kept = kept + _filter(term, is_kept, arguments)
            continue
        branches = {condition: _filter(branch, is_kept, arguments) for condition, branch in term.items()}
        if any(branches.values()):
            kept = kept + select(branches)
    return kept
