"""Takes the place of cc.bzl on Bazel 6, whose rules_cc has no providers."""

load("@rules_cc//cc:defs.bzl", "cc_binary", "cc_library", "cc_toolchain")

# buildifier: disable=native-cc-common
cc = struct(
    binary = cc_binary,
    common = cc_common,
    library = cc_library,
    toolchain = cc_toolchain,
    ToolchainConfigInfo = CcToolchainConfigInfo,
)
