"""Reads the attribute gpu_memory, as ParseNeed in go/internal/tools/gpushare does."""

_UNITS = {
    prefix + ending: 1 << (10 * power) if "i" in ending else int("1" + "000" * power)
    for power, prefix in enumerate(["k", "m", "g", "t"], 1)
    for ending in ["", "b", "i", "ib"]
}

def parse_gpu_memory(text):
    """Reads an amount such as "30GB", "512 MiB" or "40%".

    Args:
      text: What the user wrote. An empty one asks for whole GPUs.

    Returns:
      A struct of `mebibytes` and `fraction`, one of which is 0. None if a GPU can have no such amount.
    """
    text = text.strip(" \t\r\"'").lower() or "100%"
    digits = text.rstrip("%kmgtib")
    unit = text[len(digits):]
    parts = digits.rstrip(" ").split(".")
    if len(parts) > 2 or not all([part.isdigit() for part in parts]):
        return None
    number = float(".".join(parts))
    if unit == "%" and 0.0001 <= number and number <= 100:
        return struct(mebibytes = 0, fraction = number / 100)
    if number * _UNITS.get(unit, 0) >= 1:
        return struct(mebibytes = number * _UNITS[unit] / (1 << 20), fraction = 0)
    return None
