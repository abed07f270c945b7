"""Rules whose executable is a launcher: a symlink to cudacc, with a NAME.launch.json that says what to start.

go/internal/tools/launch reads that file.
"""

load("@cuda_configure_support//:bazel.bzl", "COVERAGE_MERGER", "run_environment")
load("//cuda/private/actions:tools.bzl", "find_cuda")
load("//cuda/private/util:gpu_memory.bzl", "parse_gpu_memory")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(":gpu_queue.bzl", "GpuMachineInfo", "queueing_requirements")

def launcher(ctx, cudacc, files = [], **settings):
    """Declares a launcher.

    Args:
      ctx: The rule's context.
      cudacc: The program to link to.
      files: Further runfiles.
      **settings: The fields of NAME.launch.json.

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
    launch = launcher(ctx, ctx.file.cudacc, ctx.files.download, tool = tool)
    return [DefaultInfo(executable = launch.program, runfiles = launch.runfiles)]

run_under = rule(
    doc = "A target for --run_under, which starts a debugger or profiler. With no `tool`, it reserves GPUs for the test.",
    implementation = _run_under_impl,
    attrs = {
        "cudacc": attr.label(allow_single_file = True),
        "download": attr.label(allow_single_file = True, doc = "A file of the repository of a pinned tool."),
        "prefixes": attr.string_list(doc = "The directories in which to look for an installed tool."),
        "problem": attr.string(doc = "If set, analysis fails with this message."),
        "tool": attr.string(),
        "tool_args": attr.string_list(),
    },
    executable = True,
)

# A test inherits these variables, since they say which GPUs the user allows.
_INHERITED = ["CUDA_DEVICE_ORDER", "CUDA_VISIBLE_DEVICES"]

def _expand(ctx, text):
    return ctx.expand_make_variables("env", ctx.expand_location(text, ctx.attr.data), {})

_BAD_MEMORY = """

error[bad-attribute]: cuda_test {}: gpu_memory is {}, which is not an amount of memory that a GPU can have.
  Fix: Write an amount such as "30GB", "512MiB" or "40%".
"""

def _gpu_test_impl(ctx):
    memory = parse_gpu_memory(ctx.attr.gpu_memory) or fail(_BAD_MEMORY.format(ctx.label, repr(ctx.attr.gpu_memory)))
    launch = launcher(
        ctx,
        find_cuda(ctx).internal.cudacc,
        [ctx.executable.binary],
        gpu_memory = ctx.attr.gpu_memory,
        gpus = ctx.attr.gpus,
        program = ctx.executable.binary.short_path,
    )
    environment = {name: _expand(ctx, value) for name, value in ctx.attr.env.items()}
    inherited = [name for name in _INHERITED if name not in environment] + ctx.attr.env_inherit
    runfiles = launch.runfiles.merge(ctx.attr.binary[DefaultInfo].default_runfiles)
    return [
        DefaultInfo(executable = launch.program, runfiles = runfiles),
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
        # Bazel collects coverage only for a test rule that has these two attributes.
        "_collect_cc_coverage": attr.label(default = "@bazel_tools//tools/test:collect_cc_coverage", cfg = "exec"),
        "_lcov_merger": attr.label(default = COVERAGE_MERGER, cfg = "exec"),
    },
    test = True,
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
