"""A configuration of its own, because Bazel's configuration for Unix cannot set variables."""

load("@bazel_tools//tools/build_defs/cc:action_names.bzl", "ACTION_NAMES")
load(
    "@bazel_tools//tools/cpp:cc_toolchain_config_lib.bzl",
    "env_entry",
    "env_set",
    "feature",
    "flag_group",
    "flag_set",
    "tool_path",
)
load("//toolchains:cc.bzl", "cc")
load("//toolchains:declare.bzl", "COMPILE_FLAGS", "CXX_FLAGS", "LINK_LIBS", "system_tools")

_COMPILE_CXX = [ACTION_NAMES.cpp_compile, ACTION_NAMES.linkstamp_compile]
_COMPILE = _COMPILE_CXX + [ACTION_NAMES.assemble, ACTION_NAMES.c_compile, ACTION_NAMES.preprocess_assemble]
_LINK = [
    ACTION_NAMES.cpp_link_dynamic_library,
    ACTION_NAMES.cpp_link_executable,
    ACTION_NAMES.cpp_link_nodeps_dynamic_library,
]

def _flags(actions, flags):
    return flag_set(actions = actions, flag_groups = [flag_group(flags = flags)])

def _wrapper_config_impl(ctx):
    # Bazel puts a feature of this name before users' flags, so that theirs win.
    compile_flags = feature(
        name = "default_compile_flags",
        enabled = True,
        flag_sets = [_flags(_COMPILE, COMPILE_FLAGS), _flags(_COMPILE_CXX, CXX_FLAGS)],
    )
    libraries = feature(name = "standard_libraries", enabled = True, flag_sets = [_flags(_LINK, LINK_LIBS)])
    variable = env_entry(key = "FROM_TOOLCHAIN_ENV", value = "7")
    environment = feature(
        name = "environment",
        enabled = True,
        env_sets = [env_set(actions = _COMPILE + _LINK, env_entries = [variable])],
    )
    return cc.common.create_cc_toolchain_config_info(
        ctx = ctx,
        compiler = "unknown",
        cxx_builtin_include_directories = ["/usr"],
        features = [compile_flags, libraries, environment, feature(name = "supports_pic", enabled = True)],
        target_cpu = "k8",
        target_libc = "glibc",
        target_system_name = "x86_64-unknown-linux-gnu",
        tool_paths = [tool_path(name = name, path = path) for name, path in system_tools("compile.sh").items()],
        toolchain_identifier = "wrapper",
    )

wrapper_config = rule(implementation = _wrapper_config_impl, provides = [cc.ToolchainConfigInfo])
