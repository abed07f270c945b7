"""The rule of the CUDA toolchain, //device:toolchain in each CUDA repository."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:probe.bzl", "probe")
load("//cuda/private/actions:tools.bzl", "find_host")
load("//cuda/private/util:cc_toolchain.bzl", "TOOLCHAIN_ATTRS", "TOOLCHAIN_RULE")
load("//cuda/private/util:providers.bzl", "CudaToolchainInfo")
load(":flags.bzl", "FlagInfo")

def _internal(ctx, compiler):
    read_by_probe = [ctx.file.toolkit_json, ctx.file.machine_json]
    read_by_probe += [ctx.file.clang_json] if compiler == "clang" else []
    probed = probe(ctx, find_host(ctx), ctx.file.cudacc, compiler, read_by_probe)
    for_linking = ctx.attr.for_linking[cc.Info].linking_context.linker_inputs.to_list()
    return struct(
        cudacc = ctx.file.cudacc,
        probed = probed,
        compile_configuration = [probed, ctx.file.toolkit_json, ctx.file.kernels_json],
        piece_configuration = [ctx.file.toolkit_json],
        repository_flag = "--repository=" + ctx.label.workspace_root,
        link_configuration = [probed, ctx.file.toolkit_json],
        # Empty unless actions declare the toolkit.
        compile_files = ctx.attr.for_compiling[cc.Info].compilation_context.headers,
        link_files = depset([file for each in for_linking for file in each.additional_inputs]),
    )

def _toolchain_impl(ctx):
    compiler = ctx.attr.compiler[FlagInfo].value
    cuda = CudaToolchainInfo(
        archs_flag = ctx.attr.archs_flag[FlagInfo].value,
        compiler = compiler,
        configured_archs = ctx.attr.configured_archs,
        internal = None if ctx.attr.problem else _internal(ctx, compiler),
        problem = ctx.attr.problem,
        version = ctx.attr.version,
    )
    return [platform_common.ToolchainInfo(cuda = cuda), cuda]

cuda_toolchain = rule(
    doc = "Provides CudaToolchainInfo. Analysis passes with CUDA off, so that targets with no .cu source build as C++.",
    implementation = _toolchain_impl,
    attrs = dict(
        TOOLCHAIN_ATTRS,
        archs_flag = attr.label(providers = [FlagInfo]),
        clang_json = attr.label(allow_single_file = True),
        compiler = attr.label(providers = [FlagInfo]),
        configured_archs = attr.string_list(),
        cudacc = attr.label(allow_single_file = True),
        for_compiling = attr.label(providers = [cc.Info]),
        for_linking = attr.label(providers = [cc.Info]),
        kernels_json = attr.label(allow_single_file = True),
        machine_json = attr.label(allow_single_file = True),
        problem = attr.string(),
        toolkit_json = attr.label(allow_single_file = True),
        version = attr.string(),
    ),
    provides = [platform_common.ToolchainInfo],
    **TOOLCHAIN_RULE
)
