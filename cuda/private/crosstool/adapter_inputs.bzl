"""Brings the files that cudacc reads to the kernels of our C++ toolchain, and not to its plain C++.

go/internal/cudacc/adapter/devicefiles.go has the other side.
"""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:cudacc.bzl", "list_file")
load("//cuda/private/rules:flags.bzl", "FlagInfo")

def _toolkit_digest(ctx):
    """Stands for the toolkit's declared files, which no dependency file lists. It is empty if none is declared."""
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
    doc = "Offers files as headers, so that Bazel forgets them for each compile that does not read them.",
    implementation = _adapter_inputs_impl,
    attrs = {
        "archs": attr.label(providers = [FlagInfo]),
        "cudacc": attr.label(allow_single_file = True),
        "srcs": attr.label_list(allow_files = True),
        "toolkit": attr.label(providers = [cc.Info]),
    },
    provides = [cc.Info],
)
