"""The package //cuda of a repository that holds one downloaded library of a pinned toolkit."""

load(":targets.bzl", "declare_planned_targets")

# buildifier: disable=unnamed-macro
def library_package(main_repository, library):
    declare_planned_targets(main_repository, library.components + library.file_groups)
