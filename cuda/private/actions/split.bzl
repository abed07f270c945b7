"""The verbs `prepare`, `front`, `host`, `clang-ptx` and `piece`: the steps of a split compile before `compile`.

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

def _run_on_piece(ctx, cuda, verb, inputs, piece, outputs, **action):
    """Registers an action that reads one piece. No flag, header or host compiler is in its cache key."""
    arguments = ctx.actions.args().add("--input", piece)
    for option, file in outputs.items():
        arguments.add("--" + option, file)
    internal = cuda.internal
    run_compiler_verb(
        ctx,
        internal.cudacc,
        verb,
        [],
        [internal.repository_flag, arguments],
        inputs = depset([piece] + internal.piece_configuration + inputs, transitive = [internal.compile_files]),
        outputs = outputs.values(),
        resource_set = resources_for(ctx, 1),
        **action
    )

def _compile_host_code(ctx, job, suffix, pieces = []):
    """Returns the piece that has the object without its device code."""
    output = _declare_sibling(ctx, job.output, suffix)
    run_on_source(
        ctx,
        job,
        "host",
        ctx.actions.args().add(output, format = "--host-piece=%s").add_all(pieces, format_each = "--piece=%s"),
        [output],
        inputs = pieces,
        mnemonic = "CudaHost",
        progress_message = "Building the host code of " + job.source.short_path,
        resource_set = resources_for(ctx, 1),
    )
    return output

def _split_for_nvcc(ctx, cuda, job, archs, inputs, passed):
    """Registers the actions that come before ptxas or beside it. Returns their pieces, other than those of `archs`."""
    plan, source, code, rest = [
        _declare_sibling(ctx, job.output, ".{}.piece".format(kind))
        for kind in ["plan", "source", "code", "rest"]
    ]
    arguments = ctx.actions.args().add(plan, format = "--plan-piece=%s").add(source, format = "--front-piece=%s")
    for arch in archs:
        arguments.add(arch.source, format = "--device-piece=" + arch.name + "=%s")
        outputs = dict(output = arch.ptx, rest = arch.rest, stub = arch.stub)
        progress = dict(mnemonic = "CudaPtx", progress_message = "Making PTX of " + arch.title)
        _run_on_piece(ctx, cuda, "piece", inputs, arch.source, outputs, **progress)
    run_on_source(
        ctx,
        job,
        "prepare",
        arguments,
        [plan, source] + [arch.source for arch in archs],
        mnemonic = "CudaPrepare",
        progress_message = "Preprocessing " + job.source.short_path,
        resource_set = resources_for(ctx, 1),
    )
    progress = dict(mnemonic = "CudaFront", progress_message = "Separating the host code of " + job.source.short_path)
    _run_on_piece(ctx, cuda, "front", inputs, source, dict(output = code, rest = rest, passed = passed), **progress)

    # Only one of these actions compiles: the early one if `code` has a stub, and else the one that waits for cicc's.
    host = [_compile_host_code(ctx, job, ".host.piece", [plan, code] + [arch.stub for arch in archs])]
    host += [_compile_host_code(ctx, job, ".early.piece", [plan, code])] if len(archs) > 1 else []
    return [plan, code, rest] + host

def _split_for_clang(ctx, job, archs, passed):
    """Does for clang what `_split_for_nvcc` does for nvcc."""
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
    return [_compile_host_code(ctx, job, ".host.piece")]

def _declare_pieces(ctx, job, arch, kinds):
    pieces = {kind: _declare_sibling(ctx, job.output, ".sm_{}.{}.piece".format(arch, kind)) for kind in kinds}
    return struct(name = arch, title = job.source.short_path + " for sm_" + arch, **pieces)

def make_pieces(ctx, cuda, job, arch_names, inputs):
    """Registers the actions that compile a source's device code and host code, side by side.

    Args:
      ctx: The rule's context.
      cuda: The CudaToolchainInfo.
      job: As for `run_on_source`.
      arch_names: Names such as "90a".
      inputs: Further files that the flags name.

    Returns:
      The pieces that the verb `compile` takes.
    """
    kinds = ["ptx", "rest", "cubin"] + ([] if cuda.compiler == "clang" else ["source", "stub"])
    archs = [_declare_pieces(ctx, job, name, kinds) for name in arch_names]

    # ptxas waits for this empty file. While the source has an error it does not run, so Bazel keeps the last cubins.
    passed = _declare_sibling(ctx, job.output, ".passed")
    if cuda.compiler == "clang":
        pieces = _split_for_clang(ctx, job, archs, passed)
    else:
        pieces = _split_for_nvcc(ctx, cuda, job, archs, inputs, passed)
    for arch in archs:
        progress = dict(mnemonic = "CudaCubin", progress_message = "Assembling " + arch.title)
        _run_on_piece(ctx, cuda, "piece", inputs + [passed], arch.ptx, dict(output = arch.cubin), **progress)
        pieces += [arch.rest, arch.cubin]
    return pieces
