"""The .bzl files of a generated //private package. Templates load our rules through them, and so do users' copies."""

load("//cuda/private/util:labels.bzl", "repository_of")
load(":templates.bzl", "write")

_FILES = {
    "cc.bzl": (
        "@cuda_configure_support//:cc.bzl",
        ["cc", "cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite", "py_library"],
    ),
    "device_code.bzl": ("//cuda/private/crosstool:device_code.bzl", ["device_code"]),
    "doctor.bzl": ("//cuda/private/rules:doctor.bzl", ["doctor"]),
    "flags.bzl": (
        "//cuda/private/rules:flags.bzl",
        [
            "EnableCudaInfo",
            "FlagInfo",
            "any_of",
            "bool_flag",
            "cuda_switch",
            "device_compiler",
            "enable_cuda_flag",
            "failure",
            "ml_setting",
            "string_flag",
            "value_of",
        ],
    ),
    "versions.bzl": ("//cuda/private/rules:versions.bzl", ["at_least"]),
}

# With hermetic_repositories, these have skylib's provider too.
_FOR_SKYLIB = ["bool_flag", "string_flag"]

def _load(file, symbols):
    return "load({}, {})".format(repr(file), ", ".join(["_{0} = {1}".format(name, repr(name)) for name in symbols]))

def write_forwarding_files(repository_ctx, is_hermetic = False):
    """Writes them all.

    Args:
      repository_ctx: The rule's context.
      is_hermetic: Whether hermetic_repositories is set.
    """
    for name, (source, symbols) in _FILES.items():
        label = Label(source)
        replaced = [symbol for symbol in symbols if is_hermetic and symbol in _FOR_SKYLIB]
        file = "{}//{}:{}".format(repository_of(label), label.package, label.name)
        lines = [_load(file, [symbol for symbol in symbols if symbol not in replaced])]
        lines += [_load("//hermetic:flags.bzl", replaced)] if replaced else []
        lines += ["{0} = _{0}".format(symbol) for symbol in symbols]
        write(repository_ctx, "private/" + name, "\n".join(lines) + "\n")
