"""Our C++ toolchain for gcc and clang. It compiles plain C++ as Bazel's autoconfigured toolchain does.

Bazel's own configuration cannot be extended: it is a private function, in a file that loads whatever its release of
rules_cc depends on. So Bazel's legacy features supply the flags that name files, and the unix*.bzl files add the other
features under Bazel's names. go/e2e/tensorflow/cc_features_test.go compares the command lines of the two toolchains.
"""

load("@cuda_configure_support//:bazel.bzl", "BAZEL_MAJOR")
load("@cuda_configure_support//:cc.bzl", "cc")
load(":clang.bzl", "layering_features", "thin_lto_feature")
load(":flag_sets.bzl", "COMPILE", "LINK", "fixed")
load(":unix_compile.bzl", "compile_features")
load(":unix_link.bzl", "link_features")

_SANITIZERS = {"asan": "address", "tsan": "thread", "ubsan": "undefined"}

_COMPILE_IMPLIES = [
    "user_compile_flags",
    "sysroot",
    "unfiltered_compile_flags",
    "compiler_input_flags",
    "compiler_output_flags",
]

# Rules find these tools by the name of an action.
_TOOL_ACTIONS = {"llvm-cov": "llvm-cov", "llvm-profdata": "llvm-profdata", "objcopy": "objcopy_embed_data"}

def _sanitizer_feature(name):
    flag = "-fsanitize=" + _SANITIZERS[name]
    compile_flags = ["-fno-sanitize-recover=all", flag] + (["-fno-common"] if name == "asan" else [])
    return cc.feature(name = name, flag_sets = fixed(COMPILE, compile_flags) + fixed(LINK, [flag]))

def _llvm_coverage_feature():
    """Replaces the legacy feature, which writes gcov's format unless a flag of Bazel's says otherwise."""
    instrument = ["-fprofile-instr-generate"]
    compiles = ["preprocess-assemble", "c-compile", "c++-compile", "c++-header-parsing", "c++-module-compile"]
    return cc.feature(
        name = "coverage",
        provides = ["profile"],
        flag_sets = fixed(compiles, instrument + ["-fcoverage-mapping"]) + fixed(LINK, instrument),
    )

def _features(toolchain):
    features = [cc.feature(name = "supports_pic", enabled = True), cc.feature(name = "dbg"), cc.feature(name = "opt")]
    features += [_sanitizer_feature(name) for name in _SANITIZERS]
    features += compile_features(toolchain) + link_features(toolchain)
    fatal_warnings = "-Wl,-fatal_warnings" if toolchain["os"] == "darwin" else "-Wl,-fatal-warnings"
    features.append(cc.feature(
        name = "treat_warnings_as_errors",
        flag_sets = fixed(COMPILE, ["-Werror"]) + fixed(LINK, [fatal_warnings]),
    ))
    if BAZEL_MAJOR >= 7:  # Older releases' own toolchain ignores this feature, so ours must too.
        features.append(cc.feature(name = "parse_headers"))
    if toolchain["module_dirs"]:
        features += layering_features(toolchain)
    if toolchain["kind"] == "clang" and toolchain["os"] == "linux":
        features.append(thin_lto_feature())
    if toolchain["llvm_coverage"]:
        features.append(_llvm_coverage_feature())
    return features

def _action_configs(tools, cudacc):
    configs = [
        cc.action_config(
            action_name = "c++-compile",
            enabled = True,
            implies = _COMPILE_IMPLIES,
            # An interrupted build then asks cudacc to stop, rather than killing it before it has cleaned up.
            tools = [cc.tool(path = cudacc, execution_requirements = ["supports-graceful-termination"])],
        ),
        cc.action_config(
            action_name = "c++-header-parsing",
            enabled = True,
            flag_sets = fixed([], ["-xc++-header", "-fsyntax-only"]),
            implies = _COMPILE_IMPLIES,
            tools = [cc.tool(path = cudacc)],
        ),
    ]
    return configs + [
        cc.action_config(action_name = action, enabled = True, tools = [cc.tool(path = tools[name])])
        for name, action in _TOOL_ACTIONS.items()
        if name in tools
    ]

def unix_config(toolchain, cudacc):
    """Returns the arguments of create_cc_toolchain_config_info that depend on the kind of compiler.

    Args:
      toolchain: cudaconf's description of the compiler.
      cudacc: The path of cudacc, relative to the toolchain's package.

    Returns:
      A dictionary.
    """

    # Bazel wants a path for every tool. A tool that is not installed causes an error only if it is used.
    tools = {name: "/usr/bin/" + name for name in ["ar", "dwp", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]}
    tools.update(toolchain["tools"], cpp = cudacc, gcc = cudacc)
    file_names = []
    if toolchain["os"] == "darwin":
        tools["ar"] = "/usr/bin/libtool"
        file_names = [cc.artifact_name_pattern(category_name = "dynamic_library", prefix = "lib", extension = ".dylib")]
    return {
        "action_configs": _action_configs(tools, cudacc),
        "artifact_name_patterns": file_names,
        "features": _features(toolchain),
        "tool_paths": [cc.tool_path(name = name, path = path) for name, path in tools.items() if name != "as"],
    }
