"""The package //identity: the mark by which compiles and links refuse the targets of a second CUDA repository."""

load("//cuda/private/rules/linking:identity.bzl", "repository_identity")
load("//cuda/private/util:conditions.bzl", "if_setting")

# buildifier: disable=unnamed-macro
def identity_package(repository, toolkit):
    repository_identity(
        name = "identity",
        copy_of = repository.saved_configuration,
        is_configured = toolkit.is_configured,
        is_elf = if_setting(repository, "//device:linux", True, False),
        tags = ["LINKABLE_MORE_THAN_ONCE"],
    )
