"""The WORKSPACE macros of rules_cuda 0.2 and 0.3. @cuda_configure must be declared before this file is loaded."""

load("@cuda_configure//third_party/gpus:cuda_configure.bzl", "cuda_configure")
load("//cuda/private:repository_rules.bzl", "THIS_REPOSITORY", "files_repository", "toolkit_repository")
load("//cuda/private:settings.bzl", "COMPONENT_ATTRS", "REDIST_JSON_ATTRS", "translate")

_REDIST_BZL = """load("{rules_cuda}//cuda:repositories.bzl", "rules_cuda_toolchains")

def rules_cuda_components():
    return {{}}

def rules_cuda_components_and_toolchains(register_toolchains = False):
    rules_cuda_toolchains(register_toolchains = register_toolchains)
"""

def _placeholder_impl(repository_ctx):
    repository_ctx.file("BUILD", "")
    repository_ctx.file("redist.bzl", _REDIST_BZL.format(rules_cuda = THIS_REPOSITORY))

# These download nothing. cuda_toolkit reads their attributes.
cuda_component = repository_rule(_placeholder_impl, attrs = COMPONENT_ATTRS, doc = "Declares one archive of a toolkit.")
cuda_redist_json = repository_rule(_placeholder_impl, attrs = REDIST_JSON_ATTRS, doc = "Pins a CUDA release.")

def _declared(kind):
    return {name: struct(**rule) for name, rule in native.existing_rules().items() if rule["kind"] == kind}

def _configure(toolkit):
    if native.existing_rule("local_config_cuda"):
        has_unused_manifest = _declared("cuda_redist_json") and not native.existing_rule("rules_cuda_settings")
        if toolkit.toolkit_path or toolkit.components_mapping or has_unused_manifest:
            fail("\n\nerror[bad-setting]: rules_cuda is given a toolkit, but CUDA has been configured already.\n" +
                 "  Fix: A build has one toolkit. Name it in only one of the two.\n")
        return
    settings = translate(toolkit, _declared("cuda_redist_json").values(), _declared("cuda_component"))
    files_repository(name = "rules_cuda_settings", files = {"cuda.lock.json": settings.lock})
    lock_file = "@rules_cuda_settings//:cuda.lock.json" if settings.lock else None
    cuda_configure(name = "local_config_cuda", lock_file = lock_file, **settings.attributes)

# buildifier: disable=unused-variable
def cuda_toolkit(name, toolkit_path = None, components_mapping = None, version = None, nvcc_version = None):
    """Declares the toolkit's repository, and configures CUDA unless that has been done.

    Args:
      name: The repository's name. @cuda and @local_cuda are declared too, as the same toolkit.
      toolkit_path: The directory of an installed toolkit. If unset, the toolkit is pinned or searched for.
      components_mapping: The cuda_component of each component, such as {"nvcc": "@cuda_nvcc"}. Defaults to none.
      version: The CUDA release, such as "12.9". Required with components_mapping, and otherwise ignored.
      nvcc_version: Has no effect, since nvcc reports its own version.
    """
    _configure(struct(toolkit_path = toolkit_path or "", components_mapping = components_mapping, version = version))
    for each in depset([name, "cuda", "local_cuda"]).to_list():
        if not native.existing_rule(each):
            toolkit_repository(name = each)
    native.register_toolchains(str(Label("//cuda/private:archs_toolchain")))

local_cuda = cuda_toolkit

# buildifier: disable=unnamed-macro
def register_detected_cuda_toolchains():
    """Declares @cuda, and registers a toolchain that fails with error[left-out] if a user's own rule asks for it."""
    cuda_toolkit(name = "cuda")  # A WORKSPACE written for 0.2 has no other call that declares @cuda.
    native.register_toolchains(str(Label("//cuda/private:left_out_toolchain")))

# buildifier: disable=unnamed-macro
def rules_cuda_toolchains(register_toolchains = False, **toolkit):
    """Declares @cuda.

    Args:
      register_toolchains: Whether to call register_detected_cuda_toolchains too. Defaults to False.
      **toolkit: The arguments of cuda_toolkit, except `name`.
    """
    cuda_toolkit(name = "cuda", **toolkit)
    if register_toolchains:
        register_detected_cuda_toolchains()

# buildifier: disable=unnamed-macro
def rules_cuda_dependencies(toolkit_path = None):
    """Declares no dependencies, since Bazel provides skylib and platforms.

    Args:
      toolkit_path: The directory of an installed toolkit, as rules_cuda 0.2 takes it. If unset, the call does nothing.
    """
    if toolkit_path:
        cuda_toolkit(name = "local_cuda", toolkit_path = toolkit_path)

def default_components_mapping(components):
    """Returns a components_mapping that maps each name in a list, such as "nvcc", to "@cuda_nvcc"."""
    return {component: "@cuda_" + component for component in components}
