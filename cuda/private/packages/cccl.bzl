"""The package //cccl: the headers of Thrust, CUB and libcu++.

They have their own package so that only builds which use them pay for listing their many files.
"""

load(":targets.bzl", "MANUAL", "component", "expand_globs")

_VISIBILITY = ["//cuda:__pkg__"]

# buildifier: disable=unnamed-macro
def cccl_package(repository, toolkit):
    native.filegroup(name = "files", srcs = expand_globs(toolkit.cccl_files), visibility = _VISIBILITY)
    component(
        repository,
        name = "cccl",
        hdrs = [":files"],
        includes = [".", "third_party/gpus", "third_party/gpus/cuda/include"],
        problem = toolkit.cccl_problem,
        tags = MANUAL,
        visibility = _VISIBILITY,
        deps = [repository.label("//:cccl")],
    )
