"""What `hermetic_repositories` changes in the repository rules. Its twin is go/internal/settings/hermetic.go."""

load("//cuda/private/util:labels.bzl", "repository_of")
load("//cuda/private/xla:siblings.bzl", "SIBLINGS")
load(":machine.bzl", "is_on", "tracked", "variable")
load(":module_file.bzl", "tokens_of")
load(":templates.bzl", "write")

HERMETIC_TEMPLATES = {
    "hermetic/BUILD": "hermetic:BUILD.tpl",
    "hermetic/flags.bzl": "hermetic:flags.bzl.tpl",
    "hermetic/overrides.bzl": "hermetic:overrides.bzl.tpl",
    "hermetic/toolkit.bzl": "hermetic:toolkit.bzl.tpl",
}

_BUILD = """load("@{cuda}//hermetic:toolkit.bzl", "TOOLKIT")
load("{ours}//cuda/private/xla:targets.bzl", "declare_targets")

package(default_visibility = ["//visibility:public"])

exports_files(["version.bzl"])

declare_targets("{name}", TOOLKIT)
"""

_VERSION = """load("@{cuda}//hermetic:toolkit.bzl", "TOOLKIT")

VERSION = TOOLKIT.majors.get("{library}", "")
"""

def _sibling_impl(repository_ctx):
    name = repository_ctx.attr.sibling
    values = dict(cuda = repository_ctx.attr.cuda, ours = repository_of(Label("//:BUILD.bazel")), name = name)
    write(repository_ctx, "BUILD", _BUILD.format(**values))
    write(repository_ctx, "version.bzl", _VERSION.format(library = SIBLINGS[name].library, **values))

_sibling_repository = repository_rule(
    implementation = _sibling_impl,
    attrs = {"cuda": attr.string(), "sibling": attr.string()},
)

def declare_siblings(cuda):
    """Declares @cuda_cudart and the rest, which lead to the targets of one CUDA repository.

    Args:
      cuda: That repository's name.
    """
    for name in SIBLINGS:
        _sibling_repository(name = name, cuda = cuda, sibling = name)

def prefers_local_toolkit(repository_ctx):
    """Says whether an installed toolkit is used even if one is pinned."""
    return repository_ctx.attr.hermetic_repositories and bool(variable(repository_ctx, "LOCAL_CUDA_PATH"))

def keeps_hermetic_toolchain(repository_ctx):
    """Says whether the C++ toolchain is kept where keep_cc_toolchain is unset."""
    return repository_ctx.attr.hermetic_repositories and is_on(repository_ctx, "USE_HERMETIC_CC_TOOLCHAIN", True)

def _is_in_workspace_file(repository_ctx):
    return repository_ctx.name == repository_ctx.attr.apparent_name

def _siblings_to_override(repository_ctx):
    """Returns those that the module rules_ml_toolchain imports, which differ between its releases."""
    attr = repository_ctx.attr
    if not attr.hermetic_repositories or not attr.ml_toolchain or _is_in_workspace_file(repository_ctx):
        return []
    module_file = tracked(repository_ctx, Label(attr.ml_toolchain.partition("//")[0] + "//:MODULE.bazel"))
    tokens = tokens_of(repository_ctx.read(module_file))
    return [name for name in SIBLINGS if "\"" + name in tokens]

def _skylib(repository_ctx):
    if _is_in_workspace_file(repository_ctx):
        return "@bazel_skylib"

    # Under Bzlmod, rules_cc brings it. A bazel_dep of our own would be for everyone.
    return repository_of(Label("@rules_cc//:BUILD")).replace("rules_cc", "bazel_skylib")

def _nccl_or_stub(repository_ctx):
    attr = repository_ctx.attr
    is_asked_for = is_on(repository_ctx, "TF_NCCL_USE_STUB", attr.use_nccl_stub)
    if is_asked_for and attr.nccl_stub:
        return [attr.nccl_stub]
    return [] if is_asked_for and attr.hermetic_repositories else [":nccl"]

def hermetic_substitutions(repository_ctx, keep):
    """Returns the values of this generation's keys. This can restart the rule.

    Args:
      repository_ctx: The main repository's context.
      keep: Whether the C++ toolchain is kept.

    Returns:
      Values by "%{key}".
    """
    is_hermetic = repository_ctx.attr.hermetic_repositories
    return {
        "%{hermetic_repositories}": str(is_hermetic),
        "%{ml_toolchain}": repository_ctx.attr.ml_toolchain.partition("//")[0] if is_hermetic else "",
        "%{nccl_or_stub}": repr(_nccl_or_stub(repository_ctx)),
        "%{siblings_to_override}": repr(_siblings_to_override(repository_ctx)),
        "%{skylib}": _skylib(repository_ctx),
        "%{use_hermetic_cc_toolchain}": str(is_hermetic and keep),
    }
