"""The verb `probe`, which checks that the C++ toolchain's compiler works with the toolkit."""

load("//cuda/private/util:cc_toolchain.bzl", "COMPILER_IS_CUDACC", "has_feature")
load(":cudacc.bzl", "compiler_arguments", "run_compiler_verb")
load(":host_command.bzl", "command_without_source")
load(":tools.bzl", "wants_feature")

def probe(ctx, host, cudacc, compiler, configuration):
    """Asks the C++ toolchain's compiler about itself. The action fails if that compiler does not suit the toolkit.

    Args:
      ctx: The context of a rule in the CUDA repository.
      host: The result of `find_host`.
      cudacc: The program.
      compiler: "nvcc" or "clang".
      configuration: The JSON files of the CUDA repository's //device package that the verb reads.

    Returns:
      The file that the other verbs take as --toolchain.
    """
    output = ctx.actions.declare_file(ctx.label.name + ".json")
    command = command_without_source(host)
    arguments = compiler_arguments(ctx, command, output)
    arguments.add(ctx.label.workspace_root, format = "--repository=%s")
    arguments.add(compiler, format = "--device-compiler=%s")
    arguments.add(command.program, format = "--host-compiler=%s")
    if host.is_msvc:
        arguments.add("--msvc")
    if has_feature(host.features, COMPILER_IS_CUDACC):
        arguments.add("--host-compiler-is-cudacc")
    if wants_feature(ctx, "nvcc_allow_unsupported_compiler"):
        arguments.add("--allow-unsupported")
    run_compiler_verb(
        ctx,
        cudacc,
        "probe",
        command.requirements,
        [arguments],
        inputs = depset(configuration, transitive = [host.toolchain.all_files]),
        outputs = [output],
        mnemonic = "CudaProbe",
        progress_message = "Checking that the C++ toolchain suits CUDA",
    )
    return output
