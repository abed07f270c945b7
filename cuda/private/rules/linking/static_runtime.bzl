"""Turns the static CUDA runtime into a shared library, for programs that Bazel links dynamically, such as tests.

Each library of such a program is a shared library. NVIDIA's archive hides its functions, so those libraries could not
call a runtime that is linked into the program.
"""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:link.bzl", "unhide")
load("//cuda/private/util:cc_toolchain.bzl", "configure_features", "find_toolchain", "has_feature")

STATIC_RUNTIME = "libcudart_static.a"

# cudacc recognises the library by this name.
_NAME = "static_cuda_runtime"

# A symbol version of their own keeps these functions from replacing those of a libcudart.so in the same process.
_EXPORTS = "STATIC_CUDA_RUNTIME { global: cuda*; __cuda*; local: *; };\n"

def as_shared_library(ctx, archive):
    """Links the static runtime into a shared library.

    Args:
      ctx: The context of a cuda_component.
      archive: The toolkit's libcudart_static.a.

    Returns:
      The library's file, or None if the C++ toolchain makes no shared libraries.
    """
    toolchain = find_toolchain(ctx)
    features = configure_features(ctx, toolchain, unsupported = ["fully_static_link", "thin_lto"])
    if not has_feature(features, "supports_dynamic_linker"):
        return None
    visible = ctx.actions.declare_file(ctx.label.name + ".visible.a")
    unhide(ctx, ctx.file.cudacc, archive, visible)
    exports = ctx.actions.declare_file(ctx.label.name + ".lds")
    ctx.actions.write(exports, _EXPORTS)
    flags = ["-Wl,--whole-archive", visible.path, "-Wl,--no-whole-archive", "-Wl,-Bsymbolic"]
    flags += ["-Wl,--version-script=" + exports.path, "-Wl,-soname,lib{}.so".format(_NAME)]
    library = cc.common.link(
        name = _NAME,
        actions = ctx.actions,
        additional_inputs = [visible, exports],
        cc_toolchain = toolchain,
        feature_configuration = features,
        output_type = "dynamic_library",
        user_link_flags = flags + ctx.attr.linkopts,
    ).library_to_link
    return library.resolved_symlink_dynamic_library or library.dynamic_library
