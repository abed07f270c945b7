"""The rule that does the CUDA part of a macro. Its files go in the `srcs` of a C++ rule, and it goes in the `deps`."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:compile.bzl", "declare_object", "make_object")
load("//cuda/private/actions:tools.bzl", "RULE_TOOLCHAINS", "find_tools")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(
    "//cuda/private/util:sources.bzl",
    "CC_HEADER",
    "CC_SOURCE",
    "CUDA_HEADER",
    "CUDA_SOURCE",
    "PREBUILT",
    "SOURCE_EXTENSIONS",
    "extensions_of",
    "sort_files",
)
load(":compiling.bzl", "COMPILE_ATTRS", "bazel_compile", "command_for", "declared_headers")
load(":device_link.bzl", "DEVICE_LINK_ATTRS", "link_device_code")
load(":handover.bzl", "hand_over")
load(":header_checks.bzl", "check_headers")

# A macro names its cuda_objects after the C++ rule, with this.
HELPER_SUFFIX = "__cuda"

def object_stems(target, sources):
    """Names objects as the C++ rules do, which number the sources that share a name.

    Args:
      target: The name of their target.
      sources: Its files.

    Returns:
      For each, a path in the package without an extension.
    """
    names = [source.basename.rpartition(".")[0] for source in sources]
    counts = {}
    for name in names:
        counts[name.lower()] = counts.get(name.lower(), 0) + 1
    stems = []
    seen = {}
    for name in names:
        number = seen.get(name.lower(), 0)
        seen[name.lower()] = number + 1
        subdirectory = "{}/".format(number) if counts[name.lower()] > 1 else ""
        stems.append("_objs/{}/{}{}".format(target, subdirectory, name))
    return stems

def _is_measured(ctx, source):
    """A filter may match the C++ rule's name alone. That rule then lists the source, so the counters must be there."""
    if ctx.attr.coverage == "by_owner":
        return ctx.configuration.coverage_enabled
    return "gcno" in bazel_compile(ctx, source).output_extensions

def _compile(ctx, tools, source, stem, headers):
    files = declare_object(ctx, tools.host, stem, _is_measured(ctx, source))
    command = command_for(ctx, tools.host, source, files.object, *files.coverage_notes)
    inputs = ctx.files.additional_compiler_inputs
    make_object(ctx, tools, command, source, files, headers, ctx.attr.archs, ctx.attr.rdc, inputs)
    return files

_MEASURED = {
    "by_helper": SOURCE_EXTENSIONS,
    "by_owner": extensions_of([CUDA_HEADER]),  # The C++ rule does not know these endings.
    "none": [],
}

def _objects_impl(ctx):
    files = sort_files(ctx.attr.srcs)
    own = sort_files(ctx.attr.kept_srcs)
    for source in own[CUDA_SOURCE] + own[CC_SOURCE]:
        fail("error[bad-attribute]: srcs has a target that is named like a header or a library, " +
             "and gives the source {}.\n".format(source.short_path) +
             "  Fix: Rename that target, or list the source itself.")
    for_cc_rule = files[CC_HEADER] + files[PREBUILT]
    headers = files[CUDA_HEADER] + ([] if ctx.attr.purpose == "library" else ctx.files.hdrs)
    sources = files[CUDA_SOURCE] + files[CC_SOURCE]
    measured = _MEASURED[ctx.attr.coverage]
    if ctx.toolchains[CUDA_TOOLCHAIN_TYPE].cuda.problem and not files[CUDA_SOURCE]:
        return hand_over(ctx, sources + for_cc_rule, headers, measured = measured)
    tools = find_tools(ctx)
    declared = declared_headers(ctx, tools.host, files[CUDA_HEADER])
    compiled = [
        _compile(ctx, tools, source, stem, declared)
        for source, stem in zip(sources, object_stems(ctx.attr.owner, sources))
    ]
    own_headers = ctx.files.hdrs + own[CC_HEADER] + files[CC_HEADER] + files[CUDA_HEADER]
    groups = OutputGroupInfo(
        _validation = check_headers(ctx, tools, own_headers, declared),
        measured_sources = sources if ctx.configuration.coverage_enabled else [],
    )
    objects = [each.object for each in compiled]
    linked = link_device_code(ctx, tools, objects, files[PREBUILT] + own[PREBUILT])
    return [groups] + hand_over(
        ctx,
        linked.objects + objects + for_cc_rule,
        headers,
        linking_context = linked.linking_context,
        coverage_notes = [file for each in compiled for file in each.coverage_notes],
        measured = measured,
    )

cuda_objects = rule(
    doc = "Compiles sources, and links device code. With CUDA off it leaves C and C++ sources to the C++ rule.",
    implementation = _objects_impl,
    attrs = dict(
        dict(COMPILE_ATTRS, **DEVICE_LINK_ATTRS),
        coverage = attr.string(values = _MEASURED.keys(), doc = "Which target lists the sources for coverage."),
        kept_srcs = attr.label_list(allow_files = True, doc = "What the C++ rule lists in its `srcs` itself."),
        owner = attr.string(mandatory = True, doc = "The name of the C++ rule."),
        purpose = attr.string(mandatory = True, values = ["library", "program", "device_link"]),
        rdc = attr.bool(),
    ),
    fragments = ["cpp"],
    provides = [cc.Info],
    toolchains = RULE_TOOLCHAINS,
)
