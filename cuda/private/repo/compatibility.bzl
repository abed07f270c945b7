"""The functions that TensorFlow's cuda_configure.bzl exports for projects' own repository rules."""

load(":helper.bzl", "helper_program")
load(":machine.bzl", "is_on")

def enable_cuda(repository_ctx):
    """Returns whether TF_NEED_CUDA is on."""
    return is_on(repository_ctx, "TF_NEED_CUDA")

def find_cuda_config(repository_ctx, *arguments):
    """Returns the versions and paths of CUDA libraries, from `cudaconf find-cuda-config`.

    Args:
      repository_ctx: The calling rule's context.
      *arguments: The last is a list of libraries, such as ["cuda", "nccl"]. Some releases of TensorFlow pass a
        script's path before the list, which is ignored.

    Returns:
      A dictionary with keys such as "cuda_version".
    """
    result = repository_ctx.execute([helper_program(repository_ctx, "cudaconf"), "find-cuda-config"] + arguments[-1])
    if result.return_code:
        fail(result.stderr)
    return dict([line.split(": ", 1) for line in result.stdout.splitlines()])

def lib_name(base_name, cpu_value, version = None, static = False):
    """Returns a library's file name.

    Args:
      base_name: Such as "cudart".
      cpu_value: "Linux", "FreeBSD", "Darwin" or "Windows".
      version: The version in the soname, such as "12". Defaults to none.
      static: Whether the library is a static one.

    Returns:
      Such as "libcudart.so.12".
    """
    suffix = "." + version if version else ""
    if cpu_value == "Windows":
        return base_name + ".lib"
    if static:
        return "lib{}.a".format(base_name)
    return ("lib{}{}.dylib" if cpu_value == "Darwin" else "lib{}.so{}").format(base_name, suffix)

def make_copy_files_rule(repository_ctx, name, srcs, outs):
    """Links files into the calling repository's root package.

    Args:
      repository_ctx: The calling rule's context.
      name: The name of the filegroup.
      srcs: Absolute paths.
      outs: The path in the repository of each file in `srcs`.

    Returns:
      The text of a filegroup of the links, for the root BUILD file.
    """
    for src, out in zip(srcs, outs):
        repository_ctx.symlink(src, out)
    return "filegroup(\n    name = {},\n    srcs = {},\n)".format(repr(name), repr(outs))

def make_copy_dir_rule(repository_ctx, name, src_dir, out_dir, exceptions = None):
    """Links a directory's entries into the calling repository's root package.

    Args:
      repository_ctx: The calling rule's context.
      name: The name of the filegroup.
      src_dir: An absolute path.
      out_dir: The directory's path in the repository.
      exceptions: Files and directories to leave out, relative to `src_dir`.

    Returns:
      The text of a filegroup of the links, for the root BUILD file.
    """
    out_dir = out_dir.rstrip("/")
    exceptions = [each.strip("/") for each in exceptions or []]
    entries = [entry for entry in repository_ctx.path(src_dir).readdir() if entry.basename not in exceptions]
    for entry in entries:
        repository_ctx.symlink(entry, out_dir + "/" + entry.basename)

    # Other rules may put files in the same directory.
    ends = ["", "/**"]
    included = [out_dir + "/" + entry.basename + end for entry in entries for end in ends]
    excluded = [out_dir + "/" + each + end for each in exceptions for end in ends]
    files = "glob({}, exclude = {}, allow_empty = True)".format(repr(included), repr(excluded))
    return "filegroup(\n    name = {},\n    srcs = {},\n)".format(repr(name), files)

def to_list_of_strings(elements):
    """Formats ["a", "b"] as `"a", "b"`, for use between the brackets of a list."""
    return ", ".join([repr(str(element)) for element in elements])
