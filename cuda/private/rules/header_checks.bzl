"""Does for a CUDA target what `parse_headers` does for a cc_library: compiles each header alone, here as CUDA."""

load("//cuda/private/actions:compile.bzl", "check_header")
load("//cuda/private/util:sources.bzl", "CC_HEADER", "CUDA_HEADER", "kind_of")
load(":cc_commands.bzl", "CcCommandsInfo")
load(":compiling.bzl", "command_for", "wants_check")

# Bazel takes these for parts of other files.
_TEXTUAL = ["cuinl", "inc"]

def check_headers(ctx, tools, own, headers):
    """Registers the actions, if the build asks for them.

    Args:
      ctx: The context of a cuda_objects.
      tools: What `find_tools` returned.
      own: The files of the target's `hdrs`, and the headers of its `srcs`.
      headers: What `declared_headers` returned.

    Returns:
      The actions' outputs.
    """
    processes_headers = ctx.file._template.path in ctx.attr.flags_library[CcCommandsInfo].by_source
    if not processes_headers or not wants_check(ctx, tools.host, "parse_headers"):
        return []
    outputs = []
    for number, header in enumerate(depset(own).to_list()):
        if kind_of(header.basename) not in [CC_HEADER, CUDA_HEADER] or header.extension in _TEXTUAL:
            continue
        output = ctx.actions.declare_file("_objs/{}/headers/{}/{}.o".format(ctx.attr.owner, number, header.basename))
        command = command_for(ctx, tools.host, header, output)
        inputs = ctx.files.additional_compiler_inputs
        check_header(ctx, tools, command, header, output, headers, ctx.attr.archs, ctx.attr.rdc, inputs)
        outputs.append(output)
    return outputs
