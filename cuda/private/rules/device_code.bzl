"""The rule that compiles one source to a file that the driver API loads."""

load("//cuda/private/actions:compile.bzl", "action_of", "make_device_code")
load("//cuda/private/actions:cudacc.bzl", "CXX_COMPILE")
load("//cuda/private/actions:tools.bzl", "RULE_TOOLCHAINS", "find_tools")
load("//cuda/private/util:sources.bzl", "CC_SOURCE", "CUDA_HEADER", "CUDA_SOURCE", "PREBUILT", "sort_files")
load(":compiling.bzl", "COMPILE_ATTRS", "command_for", "declared_headers")

def _device_code_impl(ctx):
    tools = find_tools(ctx)
    files = sort_files(ctx.attr.srcs)
    sources = ctx.files.src + files[CUDA_SOURCE] + files[CC_SOURCE] + files[PREBUILT]
    if len(sources) != 1 or action_of(sources[0]) != CXX_COMPILE:
        names = [file.short_path for file in sources]
        fail("cuda_device_code compiles one CUDA source, and this target has {}.\n".format(names) +
             "  Fix: Name one in src, and its headers in hdrs.")
    output = ctx.actions.declare_file(ctx.label.name + "." + ctx.attr.format)
    make_device_code(
        ctx,
        tools,
        command_for(ctx, tools.host, sources[0], output),
        sources[0],
        output,
        ctx.attr.format,
        declared_headers(ctx, tools.host, files[CUDA_HEADER]),
        ctx.attr.archs,
        ctx.files.additional_compiler_inputs,
    )
    return [
        DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output])),
        coverage_common.instrumented_files_info(ctx),  # Or Bazel would build the library of flags for its .gcno files.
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
