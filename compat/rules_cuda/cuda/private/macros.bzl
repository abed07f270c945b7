"""The macros of defs.bzl."""

load("@cuda_configure//cuda/private/util:attributes.bzl", "given", "omit", "pick")
load("@cuda_configure_support//:cc.bzl", "cc_binary", "cc_library", "cc_test")
load(":rules.bzl", "cuda_library")

_FOR_LIBRARY = "alwayslink archs copts defines deps hdrs linkopts local_defines ptxasopts rdc srcs".split(" ")

# The program has these without the prefix.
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
    attributes = given(attributes)
    of_library = dict({"alwayslink": True}, **pick(attributes, _FOR_LIBRARY + _FOR_HOST + _FOR_BOTH))
    cuda_library(name = "_" + name, **of_library)
    for_host = {key[len("host_"):]: value for key, value in pick(attributes, _FOR_HOST).items()}
    cc_rule(name = name, deps = [":_" + name], **dict(omit(attributes, _FOR_LIBRARY + _FOR_HOST), **for_host))

def cuda_binary(name, **attributes):
    """A cuda_library called _NAME, and a cc_binary over it."""
    _program(cc_binary, name, attributes)

def cuda_test(name, **attributes):
    """A cuda_library called _NAME, and a cc_test over it."""
    _program(cc_test, name, dict({"testonly": True}, **attributes))

def _choose(condition, if_true, if_false):
    return select({Label(condition): if_true, "//conditions:default": if_false})

def requires_cuda():
    """For target_compatible_with: wildcards skip the target if the rules are off, or there is no toolkit."""
    enabled, configured = Label("//cuda:rules_are_enabled"), Label("//cuda:valid_toolchain_is_configured")
    return (_choose("//cuda:is_enabled", [], [enabled]) +
            _choose("@cuda//:is_usable", [], [configured]))

def if_linux(if_true, if_false = []):
    return _choose("@platforms//os:linux", if_true, if_false)

def if_windows(if_true, if_false = []):
    return _choose("@platforms//os:windows", if_true, if_false)

def cc_import_versioned_sos(name, shared_library):
    """A library of every file whose path starts so, such as libx.so, libx.so.1 and libx.so.1.2."""
    cc_library(
        name = name,
        srcs = native.glob([shared_library + "*"], allow_empty = True),
        target_compatible_with = [Label("@platforms//os:linux")],
    )
