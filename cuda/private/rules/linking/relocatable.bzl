"""Predicts whether flags make device code relocatable. cudacc makes the real decision; a wrong yes costs one action."""

LTO_FEATURE = "cuda_device_lto"

# The names of nvcc's and clang's options, without their dashes.
_OPTIONS = [
    "dc",
    "device-c",
    "dlink-time-opt",
    "dlto",
    "fcuda-rdc",
    "fgpu-rdc",
    "gen-opt-lto",
    "lto",
    "rdc",
    "relocatable-device-code",
]

def _names_relocatable(word):
    for prefix in ["-nvcc_options=", "-"]:
        if word.startswith(prefix):
            name, _, value = word[len(prefix):].lstrip("-").partition("=")
            return name in _OPTIONS and value != "false" or "code=" in word and "lto_" in word
    return word.partition("=")[0] == "relocatable-device-code" or "code=" in word and "lto_" in word

def may_be_relocatable(flags):
    """Says whether flags ask for relocatable device code.

    Args:
      flags: A list of words, or a macro's attribute. Every branch of a select() counts.

    Returns:
      True or False.
    """
    text = str(flags)
    for quote in ["\"", "'", "\\"]:
        text = text.replace(quote, " ")
    return any([_names_relocatable(word) for word in text.split(" ") if word])

def has_response_file(words):
    """Says whether some of a command's flags are in a file, which analysis cannot read."""
    return any([word.startswith(("@", "-optf", "--options-file")) for word in words])
