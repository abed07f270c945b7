"""The providers of a helper target that a C++ rule lists in both `srcs` and `deps`."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/util:sources.bzl", "SOURCE_EXTENSIONS")

def placeholder(ctx):
    """Returns an empty header. A C++ rule refuses a target in `srcs` that gives no source or header."""
    header = ctx.actions.declare_file(ctx.label.name + ".empty.h")
    ctx.actions.write(header, "")
    return header

def hand_over(ctx, files, headers, linking_context = None, coverage_notes = [], covered_extensions = SOURCE_EXTENSIONS):
    """Returns the helper's providers.

    Args:
      ctx: The context of a rule that has `srcs` and `hdrs`.
      files: The files that the C++ rule gets through `srcs`.
      headers: The headers that it gets through `deps`, since `srcs` would refuse them.
      linking_context: The linker inputs that it gets through `deps`, if any.
      coverage_notes: The .gcno files of the objects in `files`.
      covered_extensions: Which sources the helper reports for coverage, if --instrumentation_filter matches it.

    Returns:
      A list.
    """
    runfiles = ctx.runfiles()
    for source in ctx.attr.srcs:
        runfiles = runfiles.merge(source[DefaultInfo].default_runfiles)
    metadata = {"metadata_files": coverage_notes} if coverage_notes else {}
    return [
        DefaultInfo(files = depset(files or [placeholder(ctx)]), runfiles = runfiles),
        cc.Info(
            compilation_context = cc.common.create_compilation_context(headers = depset(headers)),
            linking_context = linking_context,
        ),
        coverage_common.instrumented_files_info(
            ctx,
            source_attributes = ["srcs", "hdrs"],
            extensions = covered_extensions,
            **metadata
        ),
    ]
