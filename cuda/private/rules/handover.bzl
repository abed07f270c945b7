"""How a rule gives files to the C++ rule that has it in both `srcs` and `deps`."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/util:sources.bzl", "SOURCE_EXTENSIONS")

def placeholder(ctx):
    """Returns an empty header. A C++ rule refuses a target in `srcs` that has no file for it."""
    header = ctx.actions.declare_file(ctx.label.name + ".empty.h")
    ctx.actions.write(header, "")
    return header

def hand_over(ctx, files, headers, linking_context = None, coverage_notes = [], measured = SOURCE_EXTENSIONS):
    """Returns the rule's providers.

    Args:
      ctx: The context of a rule that has `srcs` and `hdrs`.
      files: What the C++ rule takes as sources.
      headers: Those that it cannot take so.
      linking_context: What it adds to links, if anything.
      coverage_notes: The .gcno files of the objects among the files.
      measured: The endings of the files that it reports for coverage, if --instrumentation_filter matches it.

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
            extensions = measured,
            **metadata
        ),
    ]
