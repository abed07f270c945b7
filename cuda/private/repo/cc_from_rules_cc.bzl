"""The C++ rules and providers from Bazel 8 on. support.bzl copies this file to @cuda_configure_support//:cc.bzl."""

load("@rules_cc//cc:cc_binary.bzl", _cc_binary = "cc_binary")
load("@rules_cc//cc:cc_library.bzl", _cc_library = "cc_library")
load("@rules_cc//cc:cc_test.bzl", _cc_test = "cc_test")
load(
    "@rules_cc//cc:cc_toolchain_config_lib.bzl",
    "action_config",
    "artifact_name_pattern",
    "env_entry",
    "env_set",
    "feature",
    "feature_set",
    "flag_group",
    "flag_set",
    "tool",
    "tool_path",
    "variable_with_value",
    "with_feature_set",
)
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load("@rules_cc//cc/toolchains:cc_toolchain.bzl", _cc_toolchain = "cc_toolchain")
load("@rules_cc//cc/toolchains:cc_toolchain_config_info.bzl", "CcToolchainConfigInfo")

cc = struct(
    common = cc_common,
    Info = CcInfo,
    ToolchainConfigInfo = CcToolchainConfigInfo,
    action_config = action_config,
    artifact_name_pattern = artifact_name_pattern,
    env_entry = env_entry,
    env_set = env_set,
    feature = feature,
    feature_set = feature_set,
    flag_group = flag_group,
    flag_set = flag_set,
    tool = tool,
    tool_path = tool_path,
    variable_with_value = variable_with_value,
    with_feature_set = with_feature_set,
)

cc_binary = _cc_binary
cc_library = _cc_library
cc_test = _cc_test
cc_toolchain = _cc_toolchain

def cc_toolchain_suite(name, toolchains, tags):
    """Declares the label that .bazelrc files pass to --crosstool_top, which Bazel 8 ignores."""
    native.alias(name = name, actual = toolchains.values()[0], tags = tags)

def py_library(name, srcs):
    """Declares a filegroup, because a real py_library would need rules_python."""
    native.filegroup(name = name, srcs = srcs)
