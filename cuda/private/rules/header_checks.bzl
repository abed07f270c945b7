"""Does for a CUDA target what `parse_headers` does for a cc_library: compiles each header alone, here as CUDA."""

load("//cuda/private/actions:compile.bzl", "check_header")
load("//cuda/private/util:sources.bzl", "CC_HEADER", "CUDA_HEADER", "kind_of")
load(":cc_commands.bzl", "CcCommandsInfo")
load(":compile_attributes.bzl", "command_for", "is_check_on")

# Files with these extensions are fragments of other files, and need not compile alone.
_TEXTUAL = ["cuinl", "inc"]

def check_headers(ctx, settings, headers):
    """Compiles each header, if the build has --process_headers_in_dependencies and the feature is on.

    Args:
      ctx: The context of a cuda_objects.
      settings: The result of `compile_settings`.
      headers: The files of the target's `hdrs`, and the headers in its `srcs`.

    Returns:
      The actions' outputs.
    """

    # The flags library lists the template only under that flag.
    processes_headers = ctx.file._template.path in ctx.attr.flags_library[CcCommandsInfo].by_source
    if not processes_headers or not is_check_on(ctx, settings.tools.host, "parse_headers"):
        return []
    outputs = []
    for number, header in enumerate(depset(headers).to_list()):
        if kind_of(header.basename) not in [CC_HEADER, CUDA_HEADER] or header.extension in _TEXTUAL:
            continue
        output = ctx.actions.declare_file("_objs/{}/headers/{}/{}.o".format(ctx.attr.owner, number, header.basename))
        check_header(ctx, settings, command_for(ctx, settings.tools.host, header, output), header, output)
        outputs.append(output)
    return outputs
