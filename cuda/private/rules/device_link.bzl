"""What NAME__cuda adds to the host link: for a program, its device link; for a library, a guard.

The guard is an archive that fails the host link with a clear message if relocatable code has had no device link.
"""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:link.bzl", "device_link", "link_guard")
load("//cuda/private/actions:tools.bzl", "wants_feature")
load("//cuda/private/rules/linking:identity.bzl", "refuse_other_repositories")
load("//cuda/private/rules/linking:inputs.bzl", "GUARD", "device_link_inputs")
load("//cuda/private/rules/linking:libraries.bzl", "archive_to_link")
load("//cuda/private/rules/linking:relocatable.bzl", "LTO_FEATURE", "has_response_file", "may_be_relocatable")
load("//cuda/private/util:cc_toolchain.bzl", "COMPILES_KERNELS", "has_feature")
load(":cc_commands.bzl", "CcCommandsInfo")
load(":compile_attributes.bzl", "dependency_cc_infos")
load(":flags.bzl", "FlagInfo")

DEVICE_LINK_ATTRS = dict(
    additional_linker_inputs = attr.label_list(allow_files = True),
    device_linkopts = attr.string_list(),
    dynamic_deps = attr.label_list(),
    linkstatic = attr.bool(default = True, doc = "The `linkstatic` of the owner."),
    _dynamic_mode = attr.label(default = "//cuda/private/rules/linking:dynamic_mode", providers = [FlagInfo]),
)

def may_have_device_code(cc_infos, cc_rules_compile_kernels):
    """Returns the objects and archives that a device link must look into, if the host link is static."""
    found = device_link_inputs(cc_infos, cc_rules_compile_kernels)
    return found.static_only + found.objects + found.archives

def _device_linkopts(ctx):
    """Expands Make variables and $(location), and splits the flags into words, as the C++ rules do for `linkopts`."""
    named = ctx.attr.additional_compiler_inputs + ctx.attr.additional_linker_inputs + ctx.attr.data
    targets = {target.label: target for target in named}.values()
    flags = [ctx.expand_location(flag, targets) for flag in ctx.attr.device_linkopts]
    flags = [ctx.expand_make_variables("device_linkopts", flag, {}) for flag in flags]
    return flags if "no_copts_tokenization" in ctx.features else [word for flag in flags for word in ctx.tokenize(flag)]

def _links_dynamically(ctx):
    mode = ctx.attr._dynamic_mode[FlagInfo].value
    return ctx.attr.purpose == "program" and (mode == "fully" or mode == "default" and not ctx.attr.linkstatic)

def _linking_context(ctx, **linker_input):
    linker_inputs = depset([cc.common.create_linker_input(owner = ctx.label, **linker_input)])
    return cc.common.create_linking_context(linker_inputs = linker_inputs)

def _device_link(ctx, tools, own_files, toolchain_links_kernels):
    found = device_link_inputs(dependency_cc_infos(ctx), toolchain_links_kernels)
    is_dynamic = _links_dynamically(ctx)
    output = ctx.actions.declare_file("_objs/{}/{}.device_link.o".format(ctx.attr.owner, ctx.attr.owner.split("/")[-1]))
    device_link(
        ctx,
        tools,
        own_files + found.static_only + ([] if is_dynamic else found.objects + found.archives) + ctx.files.dynamic_deps,
        output,
        linkopts = _device_linkopts(ctx),
        inputs = ctx.files.additional_linker_inputs if ctx.attr.device_linkopts else [],
        # Our C++ toolchain gives each shared library a device link of its own.
        of_shared_libraries = found.objects if is_dynamic and not toolchain_links_kernels else [],
    )
    if ctx.attr.purpose == "program" or not found.archives:
        return struct(objects = [output], linking_context = None)

    # A consumer may link the shared form of these libraries. Passed as flags, the archives come after the shared
    # libraries, so they supply only the objects that the device link refers to.
    paths = [archive.path for archive in found.archives]
    context = _linking_context(ctx, user_link_flags = depset(paths), additional_inputs = depset(found.archives))
    return struct(objects = [output], linking_context = context)

def _compiles_relocatable(ctx):
    if ctx.attr.rdc or wants_feature(ctx, LTO_FEATURE):
        return True
    commands = ctx.attr.flags_library[CcCommandsInfo].by_source.values()
    return any([may_be_relocatable(command.argv) or has_response_file(command.argv) for command in commands])

def _guard(ctx, tools, objects, prebuilt):
    """Returns the LinkingContext that explains a forgotten device link, or None where none can be needed."""
    files = objects if objects and _compiles_relocatable(ctx) else []
    files = files + [file for file in prebuilt if file.extension in ["o", "a", "lo"]]
    if not files:
        return None
    archive = ctx.actions.declare_file("_objs/{}/{}".format(ctx.attr.owner, GUARD))
    link_guard(ctx, tools, files, archive)

    # The guard is a library rather than a flag, since the rules of other languages pass only libraries to their links.
    return _linking_context(ctx, libraries = depset([archive_to_link(ctx, archive)]))

def link_device_code(ctx, tools, objects, prebuilt):
    """Registers the device link of a program, or the guard of a library.

    Args:
      ctx: The context of a cuda_objects.
      tools: The result of `find_tools`.
      objects: The objects that the target compiled.
      prebuilt: The objects and libraries in its `srcs`.

    Returns:
      A struct of `objects`, which precede the target's own in the link, and `linking_context`, which may be None.
    """
    refuse_other_repositories(ctx.attr.owner, tools.cuda, dependency_cc_infos(ctx))
    toolchain_links_kernels = has_feature(tools.host.features, COMPILES_KERNELS)
    is_asked_for = ctx.attr.purpose == "device_link" or ctx.attr.device_linkopts
    if tools.host.is_msvc or toolchain_links_kernels and not is_asked_for:
        return struct(objects = [], linking_context = None)
    if ctx.attr.purpose == "library":
        return struct(objects = [], linking_context = _guard(ctx, tools, objects, prebuilt))
    return _device_link(ctx, tools, objects + prebuilt, toolchain_links_kernels)
