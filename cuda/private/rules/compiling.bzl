"""The attributes of the rules that compile, and how those rules take over Bazel's command lines."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:compile.bzl", "action_of")
load("//cuda/private/actions:cudacc.bzl", "adopted_command")
load("//cuda/private/actions:tools.bzl", "RULE_ATTRS")
load("//cuda/private/util:cc_toolchain.bzl", "configure_features", "has_feature")
load(":cc_commands.bzl", "CcCommandsInfo", "TEMPLATE_ATTRS", "cc_commands")

COMPILE_ATTRS = dict(
    dict(RULE_ATTRS, **TEMPLATE_ATTRS),
    additional_compiler_inputs = attr.label_list(allow_files = True),
    archs = attr.string_list(),
    data = attr.label_list(allow_files = True),
    deps = attr.label_list(allow_files = True),  # The C++ rules also take linker scripts here.
    flags_library = attr.label(aspects = [cc_commands], mandatory = True, providers = [cc.Info]),
    hdrs = attr.label_list(allow_files = True),
    implementation_deps = attr.label_list(providers = [cc.Info]),
    srcs = attr.label_list(allow_files = True, flags = ["DIRECT_COMPILE_TIME_INPUT"]),  # For --compile_one_dependency.
    textual_hdrs = attr.label_list(allow_files = True),
)

def _expand(ctx, attribute, text):
    if "$" not in text:
        return text
    named = ctx.attr.additional_compiler_inputs + ctx.attr.additional_linker_inputs + ctx.attr.data
    targets = {target.label: target for target in named}
    return ctx.expand_make_variables(attribute, ctx.expand_location(text, targets.values()), {})

def words_of(ctx, attribute):
    """Returns the flags of an attribute, with Make variables and locations expanded, and split as by a shell.

    Args:
      ctx: The rule's context.
      attribute: Its name.

    Returns:
      A list.
    """
    flags = [_expand(ctx, attribute, text) for text in getattr(ctx.attr, attribute)]
    if "no_copts_tokenization" in ctx.features:
        return flags
    return [word for flag in flags for word in ctx.tokenize(flag)]

def cc_infos_of(ctx):
    """Returns the CcInfo of each dependency."""
    return [dep[cc.Info] for dep in ctx.attr.deps + ctx.attr.implementation_deps if cc.Info in dep]

def wants_check(ctx, host, feature):
    """Says whether `layering_check` or `parse_headers` is on. The library of flags has neither."""
    return has_feature(configure_features(ctx, host.toolchain), feature)

def declared_headers(ctx, host, cuda_headers):
    """Returns the headers that a target's own sources may include.

    Args:
      ctx: The rule's context.
      host: What `find_host` returned.
      cuda_headers: The headers in its `srcs` that a cc_library does not accept there.

    Returns:
      A struct of the depset `all`, and `layers`. Under `layering_check` that has the lists `own` and `direct`.
    """
    own = ctx.attr.flags_library[cc.Info].compilation_context
    of_deps = [info.compilation_context for info in cc_infos_of(ctx)]
    layers = None
    if wants_check(ctx, host, "layering_check"):
        layers = struct(
            own = cuda_headers + own.direct_headers + own.direct_textual_headers,
            direct = [file for each in of_deps for file in each.direct_public_headers + each.direct_textual_headers],
        )
    private = [dep[cc.Info].compilation_context.headers for dep in ctx.attr.implementation_deps]
    return struct(all = depset(cuda_headers, transitive = [own.headers] + private), layers = layers)

def bazel_compile(ctx, source):
    """Returns how Bazel would compile a source: a struct of `argv`, `object` and `output_extensions`.

    Args:
      ctx: The rule's context.
      source: A source or header of the target.

    Returns:
      The struct.
    """
    commands = ctx.attr.flags_library[CcCommandsInfo].by_source
    found = commands.get(source.path) or commands.get(ctx.file._template.path)
    if not found:
        fail("error[cc-feature-refused]: The C++ toolchain has no command line that names {}.\n".format(source.path) +
             "  Fix: Use a C++ toolchain whose compile actions pass %{source_file} as an argument.")
    return found

def command_for(ctx, host, source, output, notes = None):
    """Returns Bazel's command for a source, with our output in place of Bazel's.

    Args:
      ctx: The rule's context.
      host: What `find_host` returned.
      source: A source or header of the target.
      output: The file to make.
      notes: The .gcno file, if the source is to be instrumented for coverage.

    Returns:
      A struct like that of `host_command`.
    """
    theirs = bazel_compile(ctx, source)
    argv = [
        word.replace(theirs.object.path, output.path).replace(ctx.file._template.path, source.path)
        for word in theirs.argv
    ]
    if "dwo" in theirs.output_extensions:
        # Bazel packs only its own .dwo files into a .dwp, so the debug information stays in the object.
        argv = [word for word in argv if word != "-gsplit-dwarf"]
    return adopted_command(host, action_of(source), argv, source, output, notes)
