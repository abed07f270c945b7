"""The attributes of the rules that compile, and the functions that turn them into compile settings and commands."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:compile.bzl", "compile_settings")
load("//cuda/private/actions:host_command.bzl", "command_from_argv")
load("//cuda/private/util:cc_toolchain.bzl", "TOOLCHAIN_ATTRS", "configure_features", "has_feature")
load(":cc_commands.bzl", "CcCommandsInfo", "TEMPLATE_ATTRS", "cc_commands")

# macros/cc_macros.bzl documents the attributes that cc_library lacks.
COMPILE_ATTRS = dict(
    dict(TOOLCHAIN_ATTRS, **TEMPLATE_ATTRS),
    additional_compiler_inputs = attr.label_list(allow_files = True),
    archs = attr.string_list(),
    data = attr.label_list(allow_files = True),
    deps = attr.label_list(allow_files = True),  # The C++ rules also take linker scripts here.
    flags_library = attr.label(aspects = [cc_commands], mandatory = True, providers = [cc.Info], doc = "NAME__flags."),
    hdrs = attr.label_list(allow_files = True),
    implementation_deps = attr.label_list(providers = [cc.Info]),
    srcs = attr.label_list(allow_files = True, flags = ["DIRECT_COMPILE_TIME_INPUT"]),  # For --compile_one_dependency.
    textual_hdrs = attr.label_list(allow_files = True),
)

def dependency_cc_infos(ctx):
    """Returns the CcInfo of each dependency."""
    return [dep[cc.Info] for dep in ctx.attr.deps + ctx.attr.implementation_deps if cc.Info in dep]

def is_check_on(ctx, host, feature):
    """Says whether `layering_check` or `parse_headers` is on. `host.features` always has both turned off."""
    return has_feature(configure_features(ctx, host.toolchain), feature)

def settings_from_attributes(ctx, tools, cuda_headers):
    """Returns the `compile_settings` of a target.

    Args:
      ctx: The context of a rule that has COMPILE_ATTRS.
      tools: The result of `find_tools`.
      cuda_headers: The headers in `srcs`, such as .cuh files, that a cc_library does not accept there.

    Returns:
      The settings.
    """
    own = ctx.attr.flags_library[cc.Info].compilation_context
    layers = None
    if is_check_on(ctx, tools.host, "layering_check"):
        of_deps = [info.compilation_context for info in dependency_cc_infos(ctx)]
        layers = struct(
            own = cuda_headers + own.direct_headers + own.direct_textual_headers,
            direct = [file for each in of_deps for file in each.direct_public_headers + each.direct_textual_headers],
        )
    private = [dep[cc.Info].compilation_context.headers for dep in ctx.attr.implementation_deps]
    return compile_settings(
        ctx,
        tools,
        headers = depset(cuda_headers, transitive = [own.headers] + private),
        layers = layers,
        archs = ctx.attr.archs,
        rdc = getattr(ctx.attr, "rdc", False),
        inputs = ctx.files.additional_compiler_inputs,
    )

def bazel_compile(ctx, source):
    """Returns how the flags library would compile a source or header: an entry of CcCommandsInfo.by_source."""
    commands = ctx.attr.flags_library[CcCommandsInfo].by_source
    return commands.get(source.path) or commands.get(ctx.file._template.path) or fail(
        "error[cc-feature-refused]: The C++ toolchain has no command line that names {}.\n".format(source.path) +
        "  Fix: Use a C++ toolchain whose compile actions pass %{source_file} as an argument.",
    )

def command_for(ctx, host, source, output, coverage_notes = None):
    """Returns the flags library's command for a source, changed to write `output`.

    Args:
      ctx: The context of a rule that has COMPILE_ATTRS.
      host: The result of `find_host`.
      source: A source or header of the target.
      output: The file to make.
      coverage_notes: The .gcno file, if the source is to be instrumented for coverage.

    Returns:
      A struct like that of `host_command`.
    """
    original = bazel_compile(ctx, source)
    object_path, template_path = original.object.path, ctx.file._template.path
    argv = [word.replace(object_path, output.path).replace(template_path, source.path) for word in original.argv]
    if "dwo" in original.output_extensions:
        # Bazel packs only its own .dwo files into a .dwp, so the debug information must stay in the object.
        argv = [word for word in argv if word != "-gsplit-dwarf"]
    return command_from_argv(host, argv, source, output, coverage_notes)
