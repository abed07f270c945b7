"""Rules as another author would write them, from docs/rules.md."""

load("@cuda_configure//cuda:defs.bzl", "cuda_common")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

def _describe_toolchain_impl(ctx):
    cuda = ctx.toolchains["@cuda_configure//cuda:toolchain_type"].cuda
    output = ctx.actions.declare_file(ctx.label.name + ".txt")
    ctx.actions.write(output, cuda.problem or " ".join([cuda.compiler, cuda.version] + cuda.configured_archs))
    return [DefaultInfo(files = depset([output]))]

describe_toolchain = rule(
    implementation = _describe_toolchain_impl,
    toolchains = ["@cuda_configure//cuda:toolchain_type"],
)

def _linked_kernels_impl(ctx):
    tools = cuda_common.find_tools(ctx)
    context = cc_common.create_compilation_context()
    objects = [cuda_common.compile(ctx, tools, src, src.basename, context, rdc = True).object for src in ctx.files.srcs]
    linked = ctx.actions.declare_file(ctx.label.name + ".o")
    cuda_common.device_link(ctx, tools, objects, linked)
    return [DefaultInfo(files = depset([linked] + objects))]

linked_kernels = rule(
    implementation = _linked_kernels_impl,
    attrs = dict(cuda_common.attrs, srcs = attr.label_list(allow_files = True)),
    fragments = ["cpp"],
    toolchains = cuda_common.toolchains,
)
