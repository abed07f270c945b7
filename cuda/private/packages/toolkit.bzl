"""The package //toolkit: the toolkit's files that compiles and device links read, at the paths that cudacc uses.

The targets are empty unless declare_toolkit is set. cudacc then reaches the files through one symbolic link, and
their digests stand in for them in cache keys.
"""

load("//cuda/private/util:conditions.bzl", "if_setting")
load(":targets.bzl", "component", "expand_globs")

# buildifier: disable=unnamed-macro
def toolkit_package(repository, toolkit):
    files = {step: expand_globs(value) for step, value in toolkit.declared_files.items()}
    for_compiler = if_setting(repository, "//:is_cuda_compiler_clang", files["clang"], files["nvcc"])
    component(repository, name = "for_compiling", hdrs = for_compiler)
    component(repository, name = "for_linking", link_inputs = files["link"])
