"""Lets TensorFlow's macros take headers that Bazel's C++ rules refuse: .cuh files in srcs, and hdrs on programs."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/rules:handover.bzl", "hand_over")
load("//cuda/private/util:attributes.bzl", "for_helper", "without_unset")
load("//cuda/private/util:sources.bzl", "CUDA_HEADER", "kind_of")

def _headers_impl(ctx):
    headers = [file for file in ctx.files.srcs if kind_of(file.basename) == CUDA_HEADER]
    others = [file for file in ctx.files.srcs if kind_of(file.basename) != CUDA_HEADER]
    return hand_over(ctx, others, headers + ctx.files.hdrs)

_headers = rule(
    implementation = _headers_impl,
    attrs = {
        "hdrs": attr.label_list(allow_files = True),
        "srcs": attr.label_list(allow_files = True),
    },
    provides = [cc.Info],
)

def _may_have_cuda_header(src):
    """A label without an extension names a rule, which may produce any files."""
    name = str(src).rpartition(":")[2].rpartition("/")[2]
    return kind_of(name) == CUDA_HEADER or "." not in name

def with_headers(name, attributes, rule_has_hdrs):
    """Moves the headers that the C++ rule would refuse into a helper target, if there may be any.

    Args:
      name: The C++ rule's name.
      attributes: The C++ rule's attributes.
      rule_has_hdrs: Whether the C++ rule is cc_library.

    Returns:
      The attributes to give the C++ rule.
    """
    attributes = without_unset(attributes)
    srcs = attributes.get("srcs", [])
    hdrs = [] if rule_has_hdrs else attributes.pop("hdrs", [])
    helper = [":" + name + "__headers"]
    if type(srcs) == "select":
        # A select() cannot be split. The C++ rule keeps it too, unless it names a .cuh file.
        moved = srcs
        kept = helper if ".cuh" in str(srcs) else srcs
    else:
        moved = [src for src in srcs if _may_have_cuda_header(src)]
        kept = [src for src in srcs if not _may_have_cuda_header(src)] + (helper if moved else [])
    if not moved and not hdrs:
        return attributes
    _headers(name = name + "__headers", srcs = moved, hdrs = hdrs, **for_helper(attributes))
    return dict(attributes, srcs = kept, deps = helper + attributes.get("deps", []))
