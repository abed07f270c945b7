"""Two small repositories that hold facts which an ordinary .bzl file cannot find out.

@cuda_configure_support has what depends on Bazel's release. @cuda_configure_default has the CUDA repository's name.
"""

load(":machine.bzl", "bazel_major")
load(":templates.bzl", "write")

SUPPORT = "cuda_configure_support"
DEFAULT_CUDA = "cuda_configure_default"

_BAZEL = '''"""What differs between Bazel's releases."""

BAZEL_MAJOR = {major}

DEFAULT_STANDARD = "{standard}"

# None before Bazel 6. There TensorFlow's macros load the files that name these two, but never use them.
run_environment = {run_environment}
COVERAGE_MERGER = {coverage_merger}
'''

def _default_standard(repository_ctx):
    """Returns the C++ standard of Bazel's autoconfigured toolchain, which under Bzlmod comes from rules_cc."""
    from_extension = repository_ctx.name != SUPPORT
    if bazel_major() >= 8 or from_extension:
        return "c++17"
    return "c++14" if bazel_major() >= 6 else "c++0x"

def _support_impl(repository_ctx):
    cc_rules = "cc_from_rules_cc.bzl" if bazel_major() >= 8 else "cc_native.bzl"
    write(repository_ctx, "cc.bzl", repository_ctx.read(Label("//cuda/private/repo:" + cc_rules)))
    from_bazel_6 = bazel_major() >= 6
    bazel = _BAZEL.format(
        coverage_merger = 'configuration_field("coverage", "output_generator")' if from_bazel_6 else None,
        major = bazel_major(),
        run_environment = "RunEnvironmentInfo" if from_bazel_6 else None,
        standard = _default_standard(repository_ctx),
    )
    write(repository_ctx, "bazel.bzl", bazel)
    write(repository_ctx, "go_sdk.txt", repository_ctx.attr.go_sdk)
    write(repository_ctx, "BUILD", "")

support_repository = repository_rule(
    doc = "Has this Bazel's C++ rules in cc.bzl, its defaults in bazel.bzl, and the user's Go SDK in go_sdk.txt.",
    implementation = _support_impl,
    attrs = {"go_sdk": attr.string(doc = "The label that the user gave as go_sdk. Empty means Go from PATH.")},
    local = True,  # Bazel does not otherwise refetch after an upgrade of Bazel.
)

_LABELS = '''"""Names the CUDA repository that the rules of cuda:defs.bzl use."""

def cuda_label(label):
    return Label({} + label)
'''

def _default_cuda_impl(repository_ctx):
    write(repository_ctx, "labels.bzl", _LABELS.format(repr("@" + repository_ctx.attr.repository)))
    write(repository_ctx, "BUILD", "")

default_cuda_repository = repository_rule(
    doc = "Has cuda_label() in labels.bzl, which makes labels in the CUDA repository.",
    implementation = _default_cuda_impl,
    attrs = {"repository": attr.string(mandatory = True, doc = "The CUDA repository's name, without an @.")},
)
