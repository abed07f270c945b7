"""Helpers that declare the kinds of target which several generated packages have."""

load("//cuda/private/rules:component.bzl", "cuda_component")
load("//cuda/private/util:conditions.bzl", "if_setting")

# Keeps a target that cannot be built on every machine out of `bazel build //...`.
MANUAL = ["manual"]

def component(repository, name, tags = [], **attributes):
    """Declares a cuda_component, which is a library or a set of headers, for the toolkit of `repository`."""
    cuda_component(
        name = name,
        configuration = repository.label("//private:failure"),
        cudacc = repository.label("//device:cudacc" + repository.exe),
        identity = repository.label("//identity"),
        is_elf = if_setting(repository, "//device:linux", True, False),
        # A program and each of its cc_shared_libraries may have their own copy of NVIDIA's archives.
        tags = tags + ["LINKABLE_MORE_THAN_ONCE"],
        **attributes
    )

# buildifier: disable=unnamed-macro
def manual_aliases(actual_by_name):
    for name, actual in actual_by_name.items():
        native.alias(name = name, actual = actual, tags = MANUAL)

# buildifier: disable=unnamed-macro
def expand_globs(value):
    """Returns a value of TOOLKIT for use in an attribute. Only a BUILD file can glob, so TOOLKIT has the patterns."""
    return value.files + native.glob(value.globs, allow_empty = True) if type(value) == "struct" else value

# buildifier: disable=unnamed-macro
def declare_planned_targets(repository, targets):
    """Declares the targets that cudaconf planned.

    Args:
      repository: The REPOSITORY of the CUDA repository.
      targets: A list of dictionaries. Each has a rule's attributes, and the rule's name as `kind`.
    """
    for target in targets:
        attributes = {name: expand_globs(value) for name, value in target.items() if name != "kind"}
        if target["kind"] == "cuda_component":
            component(repository, **attributes)
        else:
            getattr(native, target["kind"])(**attributes)
