"""The C++ rules and providers before Bazel 8. support.bzl copies this file to @cuda_configure_support//:cc.bzl."""

load(
    "@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl",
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

# buildifier: disable=native-cc-common
# buildifier: disable=native-cc-info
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

def cc_binary(**kwargs):
    native.cc_binary(**kwargs)  # buildifier: disable=native-cc-binary

def cc_library(**kwargs):
    native.cc_library(**kwargs)  # buildifier: disable=native-cc-library

def cc_test(**kwargs):
    native.cc_test(**kwargs)  # buildifier: disable=native-cc-test

def cc_toolchain(**kwargs):
    native.cc_toolchain(**kwargs)  # buildifier: disable=native-cc-toolchain

def cc_toolchain_suite(**kwargs):
    native.cc_toolchain_suite(**kwargs)  # buildifier: disable=native-cc-toolchain-suite

def py_library(**kwargs):
    native.py_library(**kwargs)  # buildifier: disable=native-py
