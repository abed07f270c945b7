"""C++ rules and providers, from Bazel 7 on."""

load("@rules_cc//cc:cc_binary.bzl", "cc_binary")
load("@rules_cc//cc:cc_library.bzl", "cc_library")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/toolchains:cc_toolchain.bzl", "cc_toolchain")
load("@rules_cc//cc/toolchains:cc_toolchain_config_info.bzl", "CcToolchainConfigInfo")

cc = struct(
    binary = cc_binary,
    common = cc_common,
    library = cc_library,
    toolchain = cc_toolchain,
    ToolchainConfigInfo = CcToolchainConfigInfo,
)
