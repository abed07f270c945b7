"""The .bzl files of a generated //private package. Templates load our rules through them, and so do users' copies."""

load(":templates.bzl", "repository_of", "write")

_FILES = {
    "cc.bzl": (
        "@cuda_configure_support//:cc.bzl",
        ["cc", "cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite", "py_library"],
    ),
    "device_code.bzl": ("//third_party/gpus/crosstool:device_code.bzl", ["device_code"]),
    "doctor.bzl": ("//cuda/private/rules:doctor.bzl", ["doctor"]),
    "flags.bzl": (
        "//cuda/private/rules:flags.bzl",
        [
            "EnableCudaInfo",
            "FlagInfo",
            "any_of",
            "bool_flag",
            "device_compiler",
            "enable_cuda_flag",
            "failure",
            "string_flag",
            "value_of",
        ],
    ),
    "versions.bzl": ("//cuda/private/rules:versions.bzl", ["at_least"]),
}

def write_forwarding_files(repository_ctx):
    """Writes them all.

    Args:
      repository_ctx: The rule's context.
    """
    for name, (source, symbols) in _FILES.items():
        label = Label(source)
        loaded = ["_{0} = {1}".format(symbol, repr(symbol)) for symbol in symbols]
        file = "{}//{}:{}".format(repository_of(label), label.package, label.name)
        lines = ["load({}, {})".format(repr(file), ", ".join(loaded))]
        lines += ["{0} = _{0}".format(symbol) for symbol in symbols]
        write(repository_ctx, "private/" + name, "\n".join(lines) + "\n")
