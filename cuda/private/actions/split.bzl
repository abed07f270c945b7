"""The verbs `prepare`, `clang-ptx` and `piece`: the steps of a split compile that come before `compile`.

A split compile gives each architecture actions of its own, so that Bazel caches them separately. The actions pass their
results on in archives, which are called pieces. docs/architecture.md has the graph.
"""

load(":cudacc.bzl", "run_compiler_verb")
load(":resources.bzl", "resources_for")

def _declare_sibling(ctx, file, suffix):
    return ctx.actions.declare_file(file.basename + suffix, sibling = file)

def run_on_source(ctx, job, verb, arguments, outputs, inputs = [], **action):
    """Registers an action that reads a source. It lists the headers that it did not read, so that Bazel ignores them.

    Args:
      ctx: The rule's context.
      job: The arguments and inputs that all actions that read this source have in common.
      verb: The verb of cudacc.
      arguments: An Args with this action's other options.
      outputs: The files to make. The list of headers is named after the first.
      inputs: Further files that this action reads.
      **action: As for ctx.actions.run.
    """
    unused = _declare_sibling(ctx, outputs[0], ".unused")
    run_compiler_verb(
        ctx,
        job.cudacc,
        verb,
        job.requirements,
        job.arguments + [arguments.add(unused, format = "--unused-headers=%s")],
        inputs = depset(inputs, transitive = [job.inputs]) if inputs else job.inputs,
        outputs = outputs + [unused],
        unused_inputs_list = unused,
        **action
    )

def _run_on_piece(ctx, cuda, inputs, piece, outputs, **action):
    """Registers an action that reads one piece. No flag, header or host compiler is in its cache key."""
    arguments = ctx.actions.args().add("--input", piece).add("--output", outputs[0]).add_all("--rest", outputs[1:])
    internal = cuda.internal
    run_compiler_verb(
        ctx,
        internal.cudacc,
        "piece",
        [],
        [internal.repository_flag, arguments],
        inputs = depset([piece] + internal.piece_configuration + inputs, transitive = [internal.compile_files]),
        outputs = outputs,
        resource_set = resources_for(ctx, 1),
        **action
    )

def _make_ptx_with_nvcc(ctx, cuda, job, archs, inputs):
    """Returns the piece that has the preprocessed host code."""
    host_piece = _declare_sibling(ctx, job.output, ".host.piece")
    arguments = ctx.actions.args().add(host_piece, format = "--host-piece=%s")
    for arch in archs:
        arguments.add(arch.source, format = "--device-piece=" + arch.name + "=%s")
        progress = dict(mnemonic = "CudaPtx", progress_message = "Making PTX of " + arch.title)
        _run_on_piece(ctx, cuda, inputs, arch.source, [arch.ptx, arch.rest], **progress)
    run_on_source(
        ctx,
        job,
        "prepare",
        arguments,
        [host_piece] + [arch.source for arch in archs],
        mnemonic = "CudaPrepare",
        progress_message = "Preprocessing " + job.source.short_path,
        resource_set = resources_for(ctx, min(len(archs), 2)),
    )
    return host_piece

def _make_ptx_with_clang(ctx, job, archs):
    """Returns an empty file that is made only if the source has no error for the first architecture."""
    passed = _declare_sibling(ctx, job.output, ".passed")
    for arch in archs:
        arguments = ctx.actions.args().add(arch.name, format = "--arch=%s")
        arguments.add(arch.ptx, format = "--ptx=%s").add(arch.rest, format = "--rest=%s")
        if_first = [passed] if arch == archs[0] else []
        run_on_source(
            ctx,
            job,
            "clang-ptx",
            arguments.add_all(if_first, format_each = "--passed=%s"),
            [arch.ptx, arch.rest] + if_first,
            mnemonic = "CudaPtx",
            progress_message = "Making PTX of " + arch.title,
            resource_set = resources_for(ctx, 1),
        )
    return passed

def _declare_pieces(ctx, job, arch, kinds):
    pieces = {kind: _declare_sibling(ctx, job.output, ".sm_{}.{}.piece".format(arch, kind)) for kind in kinds}
    return struct(name = arch, title = job.source.short_path + " for sm_" + arch, **pieces)

def make_pieces(ctx, cuda, job, arch_names, inputs):
    """Registers the actions that compile a source's device code.

    Args:
      ctx: The rule's context.
      cuda: The CudaToolchainInfo.
      job: As for `run_on_source`.
      arch_names: Names such as "90a".
      inputs: Further files that the flags name.

    Returns:
      The pieces that the verb `compile` takes.
    """
    kinds = ["ptx", "rest", "cubin"] + ([] if cuda.compiler == "clang" else ["source"])
    archs = [_declare_pieces(ctx, job, name, kinds) for name in arch_names]
    pieces = []
    if cuda.compiler == "clang":
        # With this input no ptxas runs while the source has an error, so Bazel keeps the last good cubins.
        inputs = inputs + [_make_ptx_with_clang(ctx, job, archs)]
    else:
        pieces.append(_make_ptx_with_nvcc(ctx, cuda, job, archs, inputs))
    for arch in archs:
        progress = dict(mnemonic = "CudaCubin", progress_message = "Assembling " + arch.title)
        _run_on_piece(ctx, cuda, inputs, arch.ptx, [arch.cubin], **progress)
        pieces += [arch.rest, arch.cubin]
    return pieces
