"""Makes cudacc's CUDA configuration an input of CUDA compiles, but not of plain C++, under our C++ toolchain.

Bazel gives a toolchain's files to every compile, so these files are offered as headers instead. cudacc lists them in
the dependency file of CUDA sources only (go/internal/cudacc/adapter), and Bazel drops unlisted headers from the inputs.
"""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:cudacc.bzl", "list_file")
load("//cuda/private/rules:flags.bzl", "FlagInfo")

def _toolkit_digest(ctx):
    """Returns a file with a hash of the toolkit's declared files, or an empty file if none is declared."""
    digest = ctx.actions.declare_file(ctx.label.name + "/toolkit_digest.txt")
    files = ctx.attr.toolkit[cc.Info].compilation_context.headers if ctx.attr.toolkit else depset()
    if not files:
        ctx.actions.write(digest, "")
        return digest
    ctx.actions.run(
        executable = ctx.file.cudacc,
        arguments = ["digest", ctx.actions.args().add("--output", digest), list_file(ctx, "files").add_all(files)],
        inputs = files,
        outputs = [digest],
        mnemonic = "CudaDigest",
        progress_message = "Hashing the CUDA toolkit",
    )
    return digest

def _adapter_inputs_impl(ctx):
    if not ctx.files.srcs:
        return [cc.Info()]
    archs = ctx.actions.declare_file(ctx.label.name + "/archs.txt")
    ctx.actions.write(archs, ctx.attr.archs[FlagInfo].value)
    return [cc.Info(compilation_context = cc.common.create_compilation_context(
        headers = depset(ctx.files.srcs + [archs, _toolkit_digest(ctx)]),
        system_includes = depset([archs.dirname]),
    ))]

adapter_inputs = rule(
    doc = "Offers files as headers, so that only the compiles that read them depend on them.",
    implementation = _adapter_inputs_impl,
    attrs = {
        "archs": attr.label(providers = [FlagInfo]),
        "cudacc": attr.label(allow_single_file = True),
        "srcs": attr.label_list(allow_files = True),
        "toolkit": attr.label(providers = [cc.Info]),
    },
    provides = [cc.Info],
)
