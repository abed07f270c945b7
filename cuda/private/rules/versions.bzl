"""Compares the version strings that TensorFlow's macros take."""

def _numbers(text):
    if text.startswith("64_"):  # Windows: 64_112 is 11.2.
        return [int(text[3:-1]), int(text[-1])]
    parts = text.strip().replace("_", ".").split(".")
    if not all([part.isdigit() for part in parts]):
        fail("{} is not a version such as \"12.1\" or \"12_1\".".format(repr(text)))
    return [int(part.lstrip("0") or "0") for part in parts]

def at_least(actual, wanted):
    """Says whether a version is the wanted one or later. An empty one is not.

    Args:
      actual: Such as "12.9".
      wanted: Such as "12_1".

    Returns:
      True or False.
    """
    if not actual:
        return False
    have, want = _numbers(actual), _numbers(wanted)
    return have + [0] * (len(want) - len(have)) >= want
