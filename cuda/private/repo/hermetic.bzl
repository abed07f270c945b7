"""The parts of the repository rules that serve `hermetic_repositories`, which imitates XLA's repositories."""

load("//cuda/private/util:labels.bzl", "repository_of")
load("//cuda/private/xla:siblings.bzl", "SIBLINGS")
load(":machine.bzl", "is_on", "tracked")
load(":module_file.bzl", "tokens_of")
load(":project_cccl.bzl", "SIBLING_MARKER", "declare_project_cccl")
load(":templates.bzl", "stock_template", "write")

# The two files of a sibling repository.
_BUILD = """load("@{cuda}//hermetic:toolkit.bzl", "TOOLKIT")
load("{cuda_configure}//cuda/private/xla:targets.bzl", "declare_targets")

package(default_visibility = ["//visibility:public"])

exports_files(["version.bzl"])

declare_targets("{name}", TOOLKIT)
"""

_VERSION = """load("@{cuda}//hermetic:toolkit.bzl", "TOOLKIT")

VERSION = TOOLKIT.majors.get("{library}", "")
"""

def _sibling_impl(repository_ctx):
    cuda, name = repository_ctx.attr.cuda, repository_ctx.attr.sibling
    this_project = repository_of(Label("//:BUILD.bazel"))
    write(repository_ctx, SIBLING_MARKER, "")
    write(repository_ctx, "BUILD", _BUILD.format(cuda = cuda, cuda_configure = this_project, name = name))
    write(repository_ctx, "version.bzl", _VERSION.format(cuda = cuda, library = SIBLINGS[name].library))

_sibling_repository = repository_rule(
    implementation = _sibling_impl,
    attrs = {"cuda": attr.string(), "sibling": attr.string()},
)

def declare_siblings(cuda):
    """Declares @cuda_cudart and its sibling repositories, which are aliases into one CUDA repository.

    Args:
      cuda: The CUDA repository's name.
    """
    for name in SIBLINGS:
        if name != "cuda_cccl" or not native.existing_rule(name):  # A project may have its own.
            _sibling_repository(name = name, cuda = cuda, sibling = name)
    declare_project_cccl(cuda)

def _is_in_workspace_file(repository_ctx):
    return repository_ctx.name == repository_ctx.attr.apparent_name

def _siblings_to_override(repository_ctx):
    """Returns the sibling repositories that the module rules_ml_toolchain imports. Its releases differ in these."""
    attr = repository_ctx.attr
    if not attr.hermetic_repositories or not attr.ml_toolchain or _is_in_workspace_file(repository_ctx):
        return []
    module_file = tracked(repository_ctx, Label(attr.ml_toolchain.partition("//")[0] + "//:MODULE.bazel"))
    tokens = tokens_of(repository_ctx.read(module_file))
    return [name for name in SIBLINGS if "\"" + name in tokens and name != "cuda_cccl"]  # See project_cccl.bzl.

def _skylib(repository_ctx):
    if _is_in_workspace_file(repository_ctx):
        return "@bazel_skylib"

    # Under Bzlmod, rules_cc depends on skylib. A bazel_dep of our own would add skylib for every user.
    return repository_of(Label("@rules_cc//:BUILD")).replace("rules_cc", "bazel_skylib")

def _nccl_or_stub(repository_ctx):
    attr = repository_ctx.attr
    is_asked_for = is_on(repository_ctx, "TF_NCCL_USE_STUB", attr.use_nccl_stub)
    if is_asked_for and attr.nccl_stub:
        return [attr.nccl_stub]
    return [] if is_asked_for and attr.hermetic_repositories else [":nccl"]

def hermetic_templates(repository_ctx):
    """Returns the stock templates that hermetic_repositories adds or replaces, by path."""
    if not repository_ctx.attr.hermetic_repositories:
        return {}
    return {
        "hermetic/BUILD": stock_template("hermetic.BUILD"),
        "hermetic/overrides.bzl": stock_template("overrides.bzl"),
        "hermetic/toolkit.bzl": stock_template("for_siblings.bzl"),
        "private/flags.bzl": stock_template("skylib_flags.bzl", skylib = _skylib(repository_ctx)),
    }

def hermetic_fields(repository_ctx):
    """Returns the fields of REPOSITORY that concern XLA's repositories. This can restart the rule."""
    is_hermetic = repository_ctx.attr.hermetic_repositories
    return dict(
        hermetic_repositories = is_hermetic,
        # The repository part of rules_ml_toolchain's labels, or "".
        ml_toolchain = repository_ctx.attr.ml_toolchain.partition("//")[0] if is_hermetic else "",
        # The deps that stand in for NCCL without include_cuda_libs.
        nccl_or_stub = _nccl_or_stub(repository_ctx),
        siblings_to_override = _siblings_to_override(repository_ctx),
    )
