"""The rule cuda_bundle."""

load("//cuda/private/actions:ship.bzl", "bundle")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")

def _moved_runfiles(ctx, program):
    """Returns the runfiles that are not at their own paths, keyed by path from the workspace's runfiles directory."""
    runfiles = program.default_runfiles
    placed = {link.path: link.target_file for link in runfiles.symlinks.to_list()}
    placed.update({"../" + link.path: link.target_file for link in runfiles.root_symlinks.to_list()})
    empty_names = runfiles.empty_filenames.to_list()  # Such as Python's __init__.py.
    if empty_names:
        empty = ctx.actions.declare_file(ctx.label.name + ".empty")
        ctx.actions.write(empty, "")
        placed.update({name: empty for name in empty_names})
    mapping = getattr(program.files_to_run, "repo_mapping_manifest", None)
    return dict(placed, **({"../_repo_mapping": mapping} if mapping else {}))

def _bundle_impl(ctx):
    if not ctx.executable.binary:
        fail("{} is not a program.\n  Fix: Name a cc_binary or a cuda_binary.".format(ctx.attr.binary.label))
    program = ctx.attr.binary[DefaultInfo]
    if ctx.attr.format == "tar":
        output = ctx.actions.declare_file(ctx.label.name + ("" if ctx.label.name.endswith(".tar") else ".tar"))
    else:
        output = ctx.actions.declare_directory(ctx.label.name)
    moved = _moved_runfiles(ctx, program)
    bundle(ctx, ctx.executable.binary, program.default_runfiles.files, moved, ctx.attr.format, output)
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

cuda_bundle = rule(
    doc = "Copies a program with its runfiles and libraries, so that it runs from any path on a machine with no toolkit.",
    implementation = _bundle_impl,
    attrs = {
        "binary": attr.label(
            mandatory = True,
            executable = True,
            cfg = "target",
            doc = "The label of the program, such as a cuda_binary or cc_binary. Required.",
        ),
        "format": attr.string(
            default = "dir",
            values = ["dir", "tar"],
            doc = 'What to write: "dir" for the directory NAME, or "tar" for NAME.tar. Defaults to "dir".',
        ),
    },
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
