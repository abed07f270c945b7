"""Makes a project's own @cuda_cccl the CCCL of the build, under `hermetic_repositories`.

XLA and JAX declare @cuda_cccl themselves, to get a newer Thrust, CUB and libcu++ than the toolkit's. The default of the
flag //:cccl is @cuda_configure_cccl//:headers, which this rule declares. Bazel fetches the repository only when that
default is used.
"""

load("//cuda/private/util:labels.bzl", "repository_of")
load(":machine.bzl", "tracked")
load(":module_file.bzl", "imported_from_elsewhere", "workspace_file_declares")
load(":templates.bzl", "write")

# A file that only cuda_configure's sibling repositories have.
SIBLING_MARKER = "declared_by_cuda_configure"

_ALIAS = """alias(name = "headers", actual = "@{cuda}//{target}", visibility = ["//visibility:public"])
"""

_FAILURE = """load("{cuda_configure}//cuda/private/rules:flags.bzl", "failure")

failure(name = "headers", message = {message}, visibility = ["//visibility:public"])
"""

_DECLARED_TOO_LATE = """error[mixed-toolkits]: WORKSPACE declares @cuda_cccl after cuda_configure has declared it.
  Bazel keeps the first declaration, so the build would use the toolkit's CCCL.
  Fix: Move your declaration of cuda_cccl before the call of cuda_configure."""

_NOT_OVERRIDDEN = """error[mixed-toolkits]: MODULE.bazel has its own @{name}, which cuda_configure cannot see.
  The build would use the toolkit's CCCL as well.
  Fix: Add this line, where `cuda` is the result of use_extension for cuda_configure:
    override_repo(cuda, cuda_cccl = "{name}")"""

def _unused_declaration(repository_ctx):
    """Returns an error if the project declares a @cuda_cccl that has not replaced cuda_configure's, or else ""."""
    if repository_ctx.name == "cuda_configure_cccl":  # Bzlmod adds a prefix to the name.
        return _DECLARED_TOO_LATE if workspace_file_declares(repository_ctx, "cuda_cccl") else ""
    name = imported_from_elsewhere(repository_ctx, "cuda_cccl")
    return _NOT_OVERRIDDEN.format(name = name) if name else ""

def _project_cccl_impl(repository_ctx):
    is_projects = not tracked(repository_ctx, repository_ctx.attr.marker).exists
    error = "" if is_projects else _unused_declaration(repository_ctx)
    if error:
        build = _FAILURE.format(cuda_configure = repository_of(Label("//:BUILD.bazel")), message = repr(error))
    else:
        target = "cuda:project_cccl" if is_projects else "private:nothing"
        build = _ALIAS.format(cuda = repository_ctx.attr.cuda, target = target)
    write(repository_ctx, "BUILD", build)

_project_cccl_repository = repository_rule(
    implementation = _project_cccl_impl,
    attrs = {
        "cuda": attr.string(doc = "The CUDA repository's name."),
        "marker": attr.label(doc = "SIBLING_MARKER in whichever repository Bazel resolves @cuda_cccl to."),
    },
    local = True,
)

def declare_project_cccl(cuda):
    """Declares @cuda_configure_cccl for the CUDA repository with the given name."""
    _project_cccl_repository(name = "cuda_configure_cccl", cuda = cuda, marker = "@cuda_cccl//:" + SIBLING_MARKER)
