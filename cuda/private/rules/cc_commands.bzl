"""The aspect that reads the command lines of NAME__flags (see macros/flags_library.bzl), and rules for its inputs."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/util:sources.bzl", "CC_HEADER", "CC_SOURCE", "CUDA_SOURCE", "kind_of", "sort_files")
load(":handover.bzl", "placeholder")

# An empty source. Its command line is reused for files that a cc_library would not compile, such as headers to check.
TEMPLATE = Label("//cuda/private:cuda_command_template.cu")

TEMPLATE_ATTRS = {"_template": attr.label(allow_single_file = True, default = TEMPLATE)}

CcCommandsInfo = provider(
    "How Bazel would compile the sources of a cc_library.",
    fields = {"by_source": "For the path of each source, a struct of `argv`, `object` and `output_extensions`."},
)

def _source_of(argv, object, sources):
    """Returns the path of an action's source. The object has the source's name, and the command line has its path."""
    stem = object.basename.rpartition(".")[0]
    candidates = sources.get(stem, []) + sources.get(stem.removesuffix(".pic"), [])
    for word in reversed(argv):
        named = [path for path in candidates if word.endswith(path)]
        if named:
            return sorted(named, key = len)[-1]
    return None

def _commands_impl(target, ctx):
    sources = {}
    for file in ctx.rule.files.srcs:
        sources.setdefault(file.basename.rpartition(".")[0], []).append(file.path)

    # Where Bazel compiles a source twice, this group has the position-independent object.
    objects = {file: True for file in target[OutputGroupInfo].compilation_outputs.to_list()}
    by_source = {}
    for action in target.actions:
        outputs = action.outputs.to_list() if action.mnemonic == "CppCompile" else []
        for object in [file for file in outputs if file in objects]:
            argv = action.argv
            by_source[_source_of(argv, object, sources)] = struct(
                argv = argv,
                object = object,
                output_extensions = [file.extension for file in outputs],
            )
    return [CcCommandsInfo(by_source = by_source)]

cc_commands = aspect(implementation = _commands_impl, provides = [CcCommandsInfo])

def _sources_impl(ctx):
    files = sort_files(ctx.attr.srcs)
    accepted = files[CUDA_SOURCE] + files[CC_SOURCE] + files[CC_HEADER] + [
        file if kind_of(file.basename) in [CUDA_SOURCE, CC_SOURCE] else ctx.file._template
        for file in ctx.files.src
    ]
    return [DefaultInfo(files = depset(accepted or [placeholder(ctx)]))]

accepted_sources = rule(
    doc = "Filters the files of some targets to those that a cc_library accepts in `srcs`.",
    implementation = _sources_impl,
    attrs = dict(
        TEMPLATE_ATTRS,
        src = attr.label(allow_single_file = True),
        srcs = attr.label_list(allow_files = True),
    ),
)

def _program_dependencies_impl(ctx):
    libraries = [ctx.attr._custom_malloc or ctx.attr.malloc, ctx.attr.link_extra_lib]
    return [cc.common.merge_cc_infos(direct_cc_infos = [library[cc.Info] for library in libraries if library])]

program_dependencies = rule(
    doc = "The libraries that a cc_binary depends on besides its `deps`.",
    implementation = _program_dependencies_impl,
    attrs = {
        "link_extra_lib": attr.label(providers = [cc.Info]),
        "malloc": attr.label(providers = [cc.Info]),
        "_custom_malloc": attr.label(default = configuration_field("cpp", "custom_malloc")),
    },
)
