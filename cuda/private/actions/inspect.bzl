"""The verbs `inspect` and `disassemble`, which write a source's device code in forms that people read."""

load(":cudacc.bzl", "compile_arguments", "mapped_arguments", "run_verb")

def inspect(ctx, compile_action, kind, directory, resource_table = None):
    """Compiles a source again, and keeps one kind of file.

    Args:
      ctx: The aspect's context.
      compile_action: The action that compiles the source in a normal build.
      kind: "ptx", "cubin" or "intermediates".
      directory: The directory to make.
      resource_table: With "cubin", the file that gets each kernel's registers and memory.
    """
    options = ["--kind", kind, "--directory", directory.path]
    options += ["--table", resource_table.path] if resource_table else []
    run_verb(
        ctx,
        "inspect",
        [compile_arguments(compile_action), mapped_arguments(ctx, options, directory)],
        inputs = compile_action.inputs,
        outputs = [directory] + ([resource_table] if resource_table else []),
        mnemonic = "CudaInspect",
        progress_message = "Making " + directory.short_path,
        use_default_shell_env = True,
    )

def disassemble(ctx, nvdisasm, cubins, directory):
    """Runs nvdisasm on each file of the directory `cubins`, and writes the SASS to `directory`."""
    options = ["--nvdisasm", nvdisasm.path, "--cubins", cubins.path, "--output", directory.path]
    run_verb(
        ctx,
        "disassemble",
        [mapped_arguments(ctx, options, directory)],
        inputs = [cubins, nvdisasm],
        outputs = [directory],
        mnemonic = "CudaInspect",
        progress_message = "Making " + directory.short_path,
    )
