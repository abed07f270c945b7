"""Declares NAME__flags, the flags library: the cc_library from which a CUDA target takes its command lines.

The library has the target's sources and attributes, and is never built. Bazel works out how it would compile each
source, with --per_file_copt and every other rule of its own, and rules/cc_commands.bzl reads the result.
"""

load("@cuda_configure_support//:cc.bzl", "cc_library")
load("//cuda/private/actions:tools.bzl", "UNSUPPORTED_FEATURES")
load("//cuda/private/rules:cc_commands.bzl", "TEMPLATE", "accepted_sources", "program_dependencies")
load("//cuda/private/util:attributes.bzl", "for_helper", "pick")
load("//cuda/private/util:selects.bzl", "keep_labels")
load("//cuda/private/util:sources.bzl", "CC_HEADER", "CC_SOURCE", "CUDA_SOURCE", "has_kind")
load(":locations.bzl", "labels_in_locations")

FLAGS_SUFFIX = "__flags"

EXPANDED_FLAGS = ["conlyopts", "copts", "cxxopts", "defines", "local_defines"]

# The attributes of cc_library that only the flags library needs.
FLAG_ATTRIBUTES = EXPANDED_FLAGS + ["include_prefix", "includes", "nocopts", "strip_include_prefix"]

_FILES = ["data", "hdrs", "implementation_deps", "textual_hdrs"]

def _sources(name, attributes):
    """Sources keep their own labels where cc_library accepts them, since --per_file_copt matches labels."""
    srcs, src = attributes.get("srcs", []), attributes.get("src")
    sources = keep_labels(srcs, has_kind, [CUDA_SOURCE, CC_SOURCE, CC_HEADER])
    groups = keep_labels(srcs, has_kind, [None])
    if type(src) != "select" and has_kind(str(src), [CUDA_SOURCE, CC_SOURCE]):
        sources, src = sources + [src], None
    if groups or src:
        accepted_sources(name = name + "__srcs", src = src, srcs = groups, **for_helper(attributes))
        sources = sources + [":" + name + "__srcs"]
    if src:
        return sources
    return sources + select({str(Label("//cuda/private:processes_headers")): [TEMPLATE], "//conditions:default": []})

def declare_flags_library(name, deps, attributes, is_program = False):
    """Declares NAME__flags.

    Args:
      name: The name of the CUDA target.
      deps: The target's dependencies, with the CUDA runtime.
      attributes: All attributes of the CUDA target.
      is_program: Whether the target is a program, whose sources also see the headers of `malloc` and `link_extra_lib`.
    """
    if is_program:
        linked = pick(attributes, ["link_extra_lib", "malloc"])
        program_dependencies(name = name + "__implicit_deps", **dict(for_helper(attributes), **linked))
        deps = deps + [":" + name + "__implicit_deps"]
    of_library = dict(for_helper(attributes), **pick(attributes, FLAG_ATTRIBUTES + _FILES))
    of_library["features"] = attributes.get("features", []) + ["-" + feature for feature in UNSUPPORTED_FEATURES]
    inputs = attributes.get("additional_compiler_inputs", [])
    inputs = inputs + labels_in_locations(attributes, EXPANDED_FLAGS, attributes.get("srcs", []), inputs)
    if inputs:
        of_library["additional_compiler_inputs"] = inputs
    of_library["srcs"] = _sources(name, attributes)
    cc_library(name = name + FLAGS_SUFFIX, deps = deps, linkstatic = True, **of_library)
