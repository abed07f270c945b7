"""The rule that ships a program with its libraries."""

load("//cuda/private/actions:cudacc.bzl", "list_file")
load("//cuda/private/actions:tools.bzl", "find_cuda")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")

def _place_and_source(file):
    return [file.short_path, file.path]

def _elsewhere(ctx, program):
    """Returns the runfiles that are not at their own paths, by their paths from the workspace's runfiles."""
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
    cuda = find_cuda(ctx)
    program = ctx.attr.binary[DefaultInfo]
    if ctx.attr.format == "tar":
        output = ctx.actions.declare_file(ctx.label.name + ("" if ctx.label.name.endswith(".tar") else ".tar"))
    else:
        output = ctx.actions.declare_directory(ctx.label.name)
    watched = ctx.actions.declare_directory("_objs/{}/source_directories".format(ctx.label.name))
    arguments = ctx.actions.args()
    arguments.add_all([watched], expand_directories = False, format_each = "--watched=%s")
    arguments.add_all([output], expand_directories = False, format_each = "--output=%s")
    arguments.add(ctx.executable.binary, format = "--program=%s")
    arguments.add(ctx.workspace_name, format = "--workspace=%s")
    arguments.add(ctx.attr.format, format = "--format=%s")
    elsewhere = _elsewhere(ctx, program)
    runfiles = list_file(ctx, "runfiles")
    runfiles.add_all(program.default_runfiles.files, map_each = _place_and_source)
    for place, file in elsewhere.items():
        runfiles.add_all([place, file], expand_directories = False)
    ctx.actions.run(
        executable = cuda.internal.cudacc,
        arguments = ["bundle", arguments, runfiles],
        inputs = depset([ctx.executable.binary] + elsewhere.values(), transitive = [program.default_runfiles.files]),
        outputs = [output, watched],
        # Copying gigabytes is faster than moving them to and from a cache.
        execution_requirements = {"no-cache": ""},
        mnemonic = "CudaBundle",
        progress_message = "Bundling %{label}",
        toolchain = CUDA_TOOLCHAIN_TYPE,
    )
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

cuda_bundle = rule(
    doc = "A program with the libraries that it needs, which runs from any path on a machine with no toolkit.",
    implementation = _bundle_impl,
    attrs = {
        "binary": attr.label(mandatory = True, executable = True, cfg = "target", doc = "The program."),
        "format": attr.string(default = "dir", values = ["dir", "tar"], doc = "The directory NAME, or NAME.tar."),
    },
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
