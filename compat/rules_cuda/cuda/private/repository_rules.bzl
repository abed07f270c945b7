"""The repository rules that both the module extension and the WORKSPACE macros use."""

load("@cuda_configure//cuda/private/repo:for_rules_cuda.bzl", "repository_of")

THIS_REPOSITORY = repository_of(Label("//:BUILD.bazel"))

_BUILD = """load("{rules_cuda}//cuda/private:toolkit_targets.bzl", "declare_toolkit")

package(default_visibility = ["//visibility:public"])

declare_toolkit(name = "valid_toolchain_found")
"""

_MACROS = [
    "additional_header_deps",
    "any_or_first",
    "if_cuda_clang",
    "if_cuda_toolkit_version_ge",
    "if_deliverable_cuda_toolkit",
    "if_local_cuda_toolkit",
]

# Users' files register these toolchains, so they must exist. cuda_configure registers the one that compiles.
_TOOLCHAINS = {"toolchain": "nvcc", "toolchain/clang": "clang", "toolchain/disabled": "disabled"}

_TOOLCHAIN = """alias(
    name = "{compiler}-local-toolchain",
    actual = "{rules_cuda}//cuda/private:left_out_toolchain",
    visibility = ["//visibility:public"],
)
"""

def _toolkit_impl(repository_ctx):
    repository_ctx.file("BUILD", _BUILD.format(rules_cuda = THIS_REPOSITORY))
    loaded = ", ".join(['_{0} = "{0}"'.format(name) for name in _MACROS])
    lines = ['load("{}//cuda/private:toolkit_defs.bzl", {})'.format(THIS_REPOSITORY, loaded)]
    repository_ctx.file("defs.bzl", "\n".join(lines + ["{0} = _{0}".format(name) for name in _MACROS]) + "\n")
    for package, compiler in _TOOLCHAINS.items():
        repository_ctx.file(package + "/BUILD", _TOOLCHAIN.format(compiler = compiler, rules_cuda = THIS_REPOSITORY))

toolkit_repository = repository_rule(doc = "@cuda, under any of its names.", implementation = _toolkit_impl)

def _files_impl(repository_ctx):
    repository_ctx.file("BUILD", "")
    for name, text in repository_ctx.attr.files.items():
        repository_ctx.file(name, text)

files_repository = repository_rule(_files_impl, attrs = {"files": attr.string_dict(doc = "Each file's text, by name.")})
