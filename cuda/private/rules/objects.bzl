"""The rule of NAME__cuda, the helper target that compiles the sources of a cuda_library, cuda_binary or cuda_test.

The target NAME, called the owner, is a real C++ rule. It lists NAME__cuda in `srcs` to get the objects, and in `deps`
to get the headers and linker inputs that `srcs` does not accept.
"""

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
load(":compile_attributes.bzl", "COMPILE_ATTRS", "bazel_compile", "command_for", "settings_from_attributes")
load(":device_link.bzl", "DEVICE_LINK_ATTRS", "link_device_code")
load(":handover.bzl", "hand_over")
load(":header_checks.bzl", "check_headers")

HELPER_SUFFIX = "__cuda"

def object_stems(target, sources):
    """Names objects as the C++ rules do: sources that share a name get numbered directories.

    Args:
      target: The name of the target.
      sources: The target's source files.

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

def _has_coverage(ctx, source):
    """Says whether to instrument a source. If the owner lists it, every coverage build does, whatever the filter."""
    if ctx.attr.coverage == "by_owner":
        return ctx.configuration.coverage_enabled
    return "gcno" in bazel_compile(ctx, source).output_extensions

def _compile(ctx, settings, source, stem):
    outputs = declare_object(ctx, settings.tools.host, stem, _has_coverage(ctx, source))
    notes = outputs.coverage_notes[0] if outputs.coverage_notes else None
    command = command_for(ctx, settings.tools.host, source, outputs.object, notes)
    make_object(ctx, settings, command, source, outputs)
    return outputs

# For each value of the `coverage` attribute, the extensions of the files that this rule lists in a coverage report.
_COVERED_EXTENSIONS = {
    "by_helper": SOURCE_EXTENSIONS,
    "by_owner": extensions_of([CUDA_HEADER]),  # The C++ rule lists the rest, but does not know these extensions.
    "none": [],
}

def _objects_impl(ctx):
    files = sort_files(ctx.attr.srcs)
    kept = sort_files(ctx.attr.kept_srcs)
    for source in kept[CUDA_SOURCE] + kept[CC_SOURCE]:
        fail("error[bad-attribute]: srcs has a target that is named like a header or a library, " +
             "and gives the source {}.\n".format(source.short_path) +
             "  Fix: Rename that target, or list the source itself.")
    for_cc_rule = files[CC_HEADER] + files[PREBUILT]
    headers = files[CUDA_HEADER] + ([] if ctx.attr.purpose == "library" else ctx.files.hdrs)
    sources = files[CUDA_SOURCE] + files[CC_SOURCE]
    covered = _COVERED_EXTENSIONS[ctx.attr.coverage]
    if ctx.toolchains[CUDA_TOOLCHAIN_TYPE].cuda.problem and not files[CUDA_SOURCE]:
        return hand_over(ctx, sources + for_cc_rule, headers, covered_extensions = covered)
    tools = find_tools(ctx)
    settings = settings_from_attributes(ctx, tools, files[CUDA_HEADER])
    compiled = [_compile(ctx, settings, *each) for each in zip(sources, object_stems(ctx.attr.owner, sources))]
    own_headers = ctx.files.hdrs + kept[CC_HEADER] + files[CC_HEADER] + files[CUDA_HEADER]
    groups = OutputGroupInfo(
        _validation = check_headers(ctx, settings, own_headers),
        covered_sources = sources if ctx.configuration.coverage_enabled else [],
    )
    objects = [each.object for each in compiled]
    linked = link_device_code(ctx, tools, objects, files[PREBUILT] + kept[PREBUILT])
    return [groups] + hand_over(
        ctx,
        linked.objects + objects + for_cc_rule,
        headers,
        linking_context = linked.linking_context,
        coverage_notes = [file for each in compiled for file in each.coverage_notes],
        covered_extensions = covered,
    )

cuda_objects = rule(
    doc = "Compiles sources, and links device code. With CUDA off it leaves C and C++ sources to the C++ rule.",
    implementation = _objects_impl,
    attrs = dict(
        dict(COMPILE_ATTRS, **DEVICE_LINK_ATTRS),
        coverage = attr.string(values = _COVERED_EXTENSIONS.keys(), doc = "Who lists the sources for coverage."),
        kept_srcs = attr.label_list(allow_files = True, doc = "Headers and libraries that the owner lists itself."),
        owner = attr.string(mandatory = True, doc = "The name of the C++ rule."),
        purpose = attr.string(mandatory = True, values = ["library", "program", "device_link"]),
        rdc = attr.bool(),
    ),
    fragments = ["cpp"],
    provides = [cc.Info],
    toolchains = RULE_TOOLCHAINS,
)
