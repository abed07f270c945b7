"""Small repositories that tell our rules what a .bzl file cannot find out: Bazel's release, and the user's names."""

load(":machine.bzl", "bazel_major")
load(":templates.bzl", "write")

SUPPORT = "cuda_configure_support"
DEFAULT_CUDA = "cuda_configure_default"

def _support_impl(repository_ctx):
    cc_rules = Label(":cc_from_rules_cc.bzl") if bazel_major() >= 8 else Label(":cc_native.bzl")
    write(repository_ctx, "cc.bzl", repository_ctx.read(cc_rules))
    write(repository_ctx, "go_sdk.txt", repository_ctx.attr.go_sdk)
    write(repository_ctx, "BUILD", "")

support_repository = repository_rule(
    doc = "Has the C++ rules of this Bazel in cc.bzl, and the label of the user's Go SDK in go_sdk.txt.",
    implementation = _support_impl,
    attrs = {"go_sdk": attr.string()},
    local = True,  # Bazel's release is no input of a repository.
)

_LABELS = '''"""Names the CUDA repository that the rules of cuda:defs.bzl use."""

def cuda_label(label):
    return Label({} + label)
'''

def _default_cuda_impl(repository_ctx):
    write(repository_ctx, "labels.bzl", _LABELS.format(repr("@" + repository_ctx.attr.repository)))
    write(repository_ctx, "BUILD", "")

default_cuda_repository = repository_rule(
    implementation = _default_cuda_impl,
    attrs = {"repository": attr.string(mandatory = True)},
)
