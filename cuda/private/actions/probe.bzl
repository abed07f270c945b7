"""The action that fits the toolkit to a C++ toolchain."""

load("//cuda/private/util:cc_toolchain.bzl", "COMPILER_IS_CUDACC", "has_feature")
load(":cudacc.bzl", "new_arguments", "run_verb", "sourceless_command")
load(":tools.bzl", "wants_feature")

def probe(ctx, host, cudacc, compiler, configuration):
    """Asks the C++ toolchain's compiler about itself. The action fails if that compiler does not suit the toolkit.

    Args:
      ctx: The context of a rule in the CUDA repository.
      host: What `find_host` returned.
      cudacc: The program.
      compiler: "nvcc" or "clang".
      configuration: The files of //device that it reads.

    Returns:
      The file that the other verbs take as --toolchain.
    """
    output = ctx.actions.declare_file(ctx.label.name + ".json")
    command = sourceless_command(host)
    arguments = new_arguments(ctx, command, output)
    arguments.add(ctx.label.workspace_root, format = "--repository=%s")
    arguments.add(compiler, format = "--device-compiler=%s")
    arguments.add(command.program, format = "--host-compiler=%s")
    if host.is_msvc:
        arguments.add("--msvc")
    if has_feature(host.features, COMPILER_IS_CUDACC):
        arguments.add("--host-compiler-is-cudacc")
    if wants_feature(ctx, "nvcc_allow_unsupported_compiler"):
        arguments.add("--allow-unsupported")
    run_verb(
        ctx,
        cudacc,
        "probe",
        command,
        [arguments],
        inputs = depset(configuration, transitive = [host.toolchain.all_files]),
        outputs = [output],
        mnemonic = "CudaProbe",
        progress_message = "Checking that the C++ toolchain suits CUDA",
    )
    return output
