"""The macros that defs.bzl exports."""

load("@cuda_configure//cuda/private:for_rules_cuda.bzl", "omit", "pick", "without_unset")
load("@cuda_configure_support//:cc.bzl", "cc_binary", "cc_library", "cc_test")
load(":rules.bzl", "cuda_library")

_FOR_LIBRARY = "alwayslink archs copts defines deps hdrs linkopts local_defines ptxasopts rdc srcs".split(" ")

# The cuda_library gets these as they are, and the cc_binary or cc_test gets them without "host_".
_FOR_HOST = ["host_copts", "host_defines", "host_linkopts", "host_local_defines"]

_FOR_BOTH = [
    "compatible_with",
    "deprecation",
    "exec_compatible_with",
    "features",
    "includes",
    "restricted_to",
    "tags",
    "target_compatible_with",
    "testonly",
    "visibility",
]

def _program(cc_rule, name, attributes):
    attributes = without_unset(attributes)
    for_library = dict({"alwayslink": True}, **pick(attributes, _FOR_LIBRARY + _FOR_HOST + _FOR_BOTH))
    cuda_library(name = "_" + name, **for_library)
    for_host = {key[len("host_"):]: value for key, value in pick(attributes, _FOR_HOST).items()}
    cc_rule(name = name, deps = [":_" + name], **dict(omit(attributes, _FOR_LIBRARY + _FOR_HOST), **for_host))

def cuda_binary(name, **attributes):
    """Builds a program from CUDA sources: a cuda_library called _NAME, and a cc_binary that links it.

    Args:
      name: The program's name.
      **attributes: The attributes of cuda_library, with `alwayslink` defaulting to True. Others go to the cc_binary.
    """
    _program(cc_binary, name, attributes)

def cuda_test(name, **attributes):
    """Builds a test from CUDA sources. It takes the arguments of cuda_binary, and declares a cc_test."""
    _program(cc_test, name, dict({"testonly": True}, **attributes))

def _choose(condition, if_true, if_false):
    return select({Label(condition): if_true, "//conditions:default": if_false})

def requires_cuda():
    """Returns a target_compatible_with that skips the target if //cuda:enable is off or there is no toolkit."""
    enabled, configured = Label("//cuda:rules_are_enabled"), Label("//cuda:valid_toolchain_is_configured")
    return (_choose("//cuda:is_enabled", [], [enabled]) +
            _choose("@cuda//:is_usable", [], [configured]))

def if_linux(if_true, if_false = []):
    """Selects `if_true` when building for Linux, and otherwise `if_false`."""
    return _choose("@platforms//os:linux", if_true, if_false)

def if_windows(if_true, if_false = []):
    """Selects `if_true` when building for Windows, and otherwise `if_false`."""
    return _choose("@platforms//os:windows", if_true, if_false)

def cc_import_versioned_sos(name, shared_library):
    """Declares a library of the files whose paths start with `shared_library`, such as libx.so and libx.so.1."""
    cc_library(
        name = name,
        srcs = native.glob([shared_library + "*"], allow_empty = True),
        target_compatible_with = [Label("@platforms//os:linux")],
    )
