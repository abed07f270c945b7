"""A directory outside the workspace. Early releases of cc_args allow headers only by directory targets."""

load("@bazel_skylib//rules/directory:providers.bzl", "create_directory_info")

def _system_directory_impl(ctx):
    path = ctx.attr.path
    return [create_directory_info(entries = {}, human_readable = path, path = path, transitive_files = depset())]

system_directory = rule(implementation = _system_directory_impl, attrs = {"path": attr.string(mandatory = True)})
