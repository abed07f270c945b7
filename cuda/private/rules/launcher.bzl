"""Programs that are cudacc under another name. go/internal/tools/launch has the other side."""

load("@cuda_configure_support//:bazel.bzl", "COVERAGE_MERGER", "run_environment")
load("//cuda/private/actions:tools.bzl", "find_cuda")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(":gpu_memory.bzl", "parse_gpu_memory")
load(":gpu_queue.bzl", "GpuMachineInfo", "queueing_requirements")

def launcher(ctx, cudacc, files = [], **settings):
    """Makes a rule's program.

    Args:
      ctx: The rule's context.
      cudacc: The file.
      files: Its further runfiles.
      **settings: The fields of the launcher's file.

    Returns:
      A struct of `program` and `runfiles`.
    """
    program = ctx.actions.declare_file(ctx.label.name + (".exe" if cudacc.extension == "exe" else ""))
    ctx.actions.symlink(output = program, target_file = cudacc, is_executable = True)
    file = ctx.actions.declare_file(program.basename + ".launch.json", sibling = program)
    ctx.actions.write(file, json.encode(dict(settings, workspace = ctx.workspace_name)))
    return struct(program = program, runfiles = ctx.runfiles([file] + files))

def _run_under_impl(ctx):
    if ctx.attr.problem:
        fail("\n\n" + ctx.attr.problem + "\n")
    tool = dict(
        name = ctx.attr.tool,
        args = ctx.attr.tool_args,
        prefixes = ctx.attr.prefixes,
        download = ctx.file.download.short_path if ctx.file.download else "",
    )
    made = launcher(ctx, ctx.file.cudacc, ctx.files.download, tool = tool)
    return [DefaultInfo(executable = made.program, runfiles = made.runfiles)]

run_under = rule(
    doc = "A value of --run_under. Without a tool, it gives any test a share of the GPUs.",
    implementation = _run_under_impl,
    attrs = {
        "cudacc": attr.label(allow_single_file = True),
        "download": attr.label(allow_single_file = True),
        "prefixes": attr.string_list(),
        "problem": attr.string(),
        "tool": attr.string(),
        "tool_args": attr.string_list(),
    },
    executable = True,
)

# These say which GPUs the user allows.
_INHERITED = ["CUDA_DEVICE_ORDER", "CUDA_VISIBLE_DEVICES"]

def _expand(ctx, text):
    return ctx.expand_make_variables("env", ctx.expand_location(text, ctx.attr.data), {})

_BAD_MEMORY = """

error[bad-attribute]: cuda_test {}: gpu_memory is {}, which is no amount that a GPU can have.
  Fix: Write one such as "30GB", "512MiB" or "40%".
"""

def _gpu_test_impl(ctx):
    memory = parse_gpu_memory(ctx.attr.gpu_memory) or fail(_BAD_MEMORY.format(ctx.label, repr(ctx.attr.gpu_memory)))
    made = launcher(
        ctx,
        find_cuda(ctx).internal.cudacc,
        [ctx.executable.binary],
        gpu_memory = ctx.attr.gpu_memory,
        gpus = ctx.attr.gpus,
        program = ctx.executable.binary.short_path,
    )
    environment = {name: _expand(ctx, value) for name, value in ctx.attr.env.items()}
    inherited = [name for name in _INHERITED if name not in environment] + ctx.attr.env_inherit
    runfiles = made.runfiles.merge(ctx.attr.binary[DefaultInfo].default_runfiles)
    return [
        DefaultInfo(executable = made.program, runfiles = runfiles),
        run_environment(environment = environment, inherited_environment = inherited),
        testing.ExecutionInfo(queueing_requirements(ctx, memory)),
        coverage_common.instrumented_files_info(ctx, dependency_attributes = ["binary"]),
    ]

gpu_test = rule(
    doc = "Runs a program once it has its share of the GPUs.",
    implementation = _gpu_test_impl,
    attrs = {
        "binary": attr.label(executable = True, cfg = "target", mandatory = True),
        "data": attr.label_list(allow_files = True, doc = "For $(location). The program has them as runfiles."),
        "env": attr.string_dict(),
        "env_inherit": attr.string_list(),
        "gpu_memory": attr.string(),
        "gpus": attr.int(),
        "machine": attr.label(providers = [GpuMachineInfo]),
        # Bazel collects coverage only for a test that has these.
        "_collect_cc_coverage": attr.label(default = "@bazel_tools//tools/test:collect_cc_coverage", cfg = "exec"),
        "_lcov_merger": attr.label(default = COVERAGE_MERGER, cfg = "exec"),
    },
    test = True,
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
