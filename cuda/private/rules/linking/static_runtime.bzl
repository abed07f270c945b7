"""The form of the static runtime for a program that Bazel links dynamically, as it does a test.

Each library of such a program is a shared library. NVIDIA's archive hides its functions, so none of them could call a
runtime that is in the program.
"""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/util:cc_toolchain.bzl", "configure_features", "find_toolchain", "has_feature")

STATIC_RUNTIME = "libcudart_static.a"

# cudacc knows the name.
_NAME = "static_cuda_runtime"

# With a version of their own, the functions never replace those of a shared runtime in the same process.
_EXPORTS = "STATIC_CUDA_RUNTIME { global: cuda*; __cuda*; local: *; };\n"

def as_shared_library(ctx, archive):
    """Links the static runtime into a shared library.

    Args:
      ctx: The context of a cuda_component.
      archive: NVIDIA's.

    Returns:
      The library's file, or None if the C++ toolchain makes no shared libraries.
    """
    toolchain = find_toolchain(ctx)
    features = configure_features(ctx, toolchain, unsupported = ["fully_static_link", "thin_lto"])
    if not has_feature(features, "supports_dynamic_linker"):
        return None
    visible = ctx.actions.declare_file(ctx.label.name + ".visible.a")
    ctx.actions.run(
        executable = ctx.file.explainer,
        arguments = ["unhide", ctx.actions.args().add("--input", archive).add("--output", visible)],
        inputs = [archive],
        outputs = [visible],
        mnemonic = "CudaUnhide",
        progress_message = "Exporting the functions of " + archive.basename,
    )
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
