"""The verbs `bundle`, `extension` and `embed`, which package what was compiled or linked."""

load(":cudacc.bzl", "list_file", "run_verb")
load(":tools.bzl", "find_cuda")

def _runfiles_path_and_source(file):
    return [file.short_path, file.path]

def bundle(ctx, program, runfiles, moved_runfiles, format, output):
    """Copies a program with its runfiles and libraries, and rewrites their search paths.

    Args:
      ctx: The rule's context.
      program: The executable.
      runfiles: A depset of the runfiles that are at their own paths.
      moved_runfiles: The other runfiles, keyed by their paths from the workspace's runfiles directory.
      format: "dir" or "tar".
      output: The directory or file to make.
    """
    watched = ctx.actions.declare_directory("_objs/{}/source_directories".format(ctx.label.name))
    arguments = ctx.actions.args()
    arguments.add_all([watched], expand_directories = False, format_each = "--watched=%s")
    arguments.add_all([output], expand_directories = False, format_each = "--output=%s")
    arguments.add(program, format = "--program=%s")
    arguments.add_all(["--workspace=" + ctx.workspace_name, "--format=" + format])
    listing = list_file(ctx, "runfiles").add_all(runfiles, map_each = _runfiles_path_and_source)
    for path, file in moved_runfiles.items():
        listing.add_all([path, file], expand_directories = False)
    run_verb(
        ctx,
        "bundle",
        [arguments, listing],
        inputs = depset([program] + moved_runfiles.values(), transitive = [runfiles]),
        outputs = [output, watched],
        # Copying gigabytes is faster than moving them to and from a cache.
        execution_requirements = {"no-cache": ""},
        mnemonic = "CudaBundle",
        progress_message = "Bundling %{label}",
    )

def extension(ctx, library, depth, site_dirs, output):
    """Copies a shared library, and points its search path at NVIDIA's wheels.

    Args:
      ctx: The rule's context.
      library: The linked shared library.
      depth: How many directories below site-packages the library will be installed.
      site_dirs: Further directories to search, relative to site-packages.
      output: The file to make.
    """
    arguments = ctx.actions.args().add(output, format = "--output=%s").add(library, format = "--library=%s")
    arguments.add_all(["--depth={}".format(depth), "--cuda=" + find_cuda(ctx).version])
    arguments.add_all(site_dirs, format_each = "--site-dir=%s")
    progress = dict(mnemonic = "CudaExtension", progress_message = "Making %{label} find NVIDIA's wheels")
    run_verb(ctx, "extension", [arguments], inputs = [library], outputs = [output], **progress)

def embed(ctx, file, output):
    """Writes the bytes of a file as the items of a C++ array."""
    arguments = ctx.actions.args().add("--input", file).add("--output", output)
    progress = dict(mnemonic = "CudaEmbed", progress_message = "Embedding " + file.short_path)
    run_verb(ctx, "embed", [arguments], inputs = [file], outputs = [output], **progress)
