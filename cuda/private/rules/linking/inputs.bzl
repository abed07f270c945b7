"""Finds the files of a target's dependencies that may have relocatable device code."""

load("@cuda_configure_support//:cc.bzl", "cc")
load(":static_runtime.bzl", "STATIC_RUNTIME")

GUARD = "libneeds_cuda_device_link.a"

_CUDA_MARK = ".cu"

def mark_as_cuda(ctx, stem):
    """Adds .cu to the stem of a CUDA object that could be mistaken for an object of plain C++."""
    return stem + _CUDA_MARK if stem.startswith("_objs/{}/".format(ctx.label.name)) else stem

def _is_compiled_by_bazel(file, is_pic):
    stem = file.basename.rpartition(".")[0]
    has_bazels_name = file.is_directory or stem.endswith(".pic") == is_pic and _CUDA_MARK + "." not in file.basename
    return has_bazels_name and "/_objs/{}/".format(file.owner.name) in file.path

def _objects_of(library, owner, cc_rules_compile_kernels):
    """Leaves out the objects of plain C++, so that an edit of one does not run the device link again."""
    objects = library.pic_objects or library.objects
    own = [file for file in objects if file.owner == owner]
    if cc_rules_compile_kernels or not all([_is_compiled_by_bazel(file, bool(library.pic_objects)) for file in own]):
        return objects
    return [file for file in objects if file.owner != owner]

def device_link_inputs(cc_infos, cc_rules_compile_kernels):
    """Lists the objects and archives of some dependencies, and sets apart those that also exist as shared libraries.

    Args:
      cc_infos: The CcInfo of each dependency.
      cc_rules_compile_kernels: Whether a plain cc_library can have kernels, as it can under our C++ toolchain.

    Returns:
      A struct of lists of files: `static_only`, and the `objects` and `archives` of libraries that also come as a
      shared library, which Bazel prefers when it links dynamically.
    """
    found = struct(static_only = [], objects = [], archives = [])
    merged = cc.common.merge_cc_infos(cc_infos = cc_infos)
    for linker_input in merged.linking_context.linker_inputs.to_list():
        for library in linker_input.libraries:
            archive = library.pic_static_library or library.static_library
            is_shared_too = library.dynamic_library or library.interface_library
            if library.pic_objects or library.objects:
                objects = _objects_of(library, linker_input.owner, cc_rules_compile_kernels)
                (found.objects if is_shared_too else found.static_only).extend(objects)
            elif archive and archive.basename not in [GUARD, STATIC_RUNTIME]:
                (found.archives if is_shared_too else found.static_only).append(archive)
    return found
