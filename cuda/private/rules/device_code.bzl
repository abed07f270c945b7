"""The rule behind the macro cuda_device_code, which compiles one source to a file that the driver API loads."""

load("//cuda/private/actions:compile.bzl", "make_device_code")
load("//cuda/private/actions:host_command.bzl", "CXX_COMPILE", "cc_action_name")
load("//cuda/private/actions:tools.bzl", "RULE_TOOLCHAINS", "find_tools")
load("//cuda/private/util:sources.bzl", "CC_SOURCE", "CUDA_HEADER", "CUDA_SOURCE", "PREBUILT", "sort_files")
load(":compile_attributes.bzl", "COMPILE_ATTRS", "command_for", "settings_from_attributes")

def _device_code_impl(ctx):
    tools = find_tools(ctx)
    files = sort_files(ctx.attr.srcs)
    sources = ctx.files.src + files[CUDA_SOURCE] + files[CC_SOURCE] + files[PREBUILT]
    if len(sources) != 1 or cc_action_name(sources[0]) != CXX_COMPILE:
        names = [file.short_path for file in sources]
        fail("cuda_device_code compiles one CUDA source, and this target has {}.\n".format(names) +
             "  Fix: Name one in src, and its headers in hdrs.")
    output = ctx.actions.declare_file(ctx.label.name + "." + ctx.attr.format)
    settings = settings_from_attributes(ctx, tools, files[CUDA_HEADER])
    command = command_for(ctx, tools.host, sources[0], output)
    make_device_code(ctx, settings, command, sources[0], output, ctx.attr.format)
    return [
        DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output])),
        coverage_common.instrumented_files_info(ctx),  # Without this, a coverage build would compile NAME__flags.
    ]

cuda_device_code = rule(
    implementation = _device_code_impl,
    attrs = dict(
        COMPILE_ATTRS,
        format = attr.string(default = "ptx", values = ["ptx", "cubin", "fatbin", "optixir"]),
        src = attr.label(allow_single_file = True),
    ),
    fragments = ["cpp"],
    toolchains = RULE_TOOLCHAINS,
)
