"""The compile flags of our C++ toolchain for gcc and clang."""

load("@cuda_configure_support//:bazel.bzl", "DEFAULT_STANDARD")
load("@cuda_configure_support//:cc.bzl", "cc")
load(":flag_sets.bzl", "COMPILE", "CXX_COMPILE", "environment", "fixed", "for_each", "if_set")

_WARNINGS = {
    "clang": ["-Wall", "-Wthread-safety", "-Wself-assign"],
    "gcc": ["-Wall", "-Wunused-but-set-parameter", "-Wno-free-nonheap-object"],
}
_OPTIMISED = ["-g0", "-O2", "-D_FORTIFY_SOURCE=1", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"]
_REDACTED_TIMESTAMPS = ["-D__{}__=\"redacted\"".format(name) for name in ["DATE", "TIMESTAMP", "TIME"]]
_OBJECT_ACTIONS = ["assemble", "preprocess-assemble", "c-compile", "c++-compile", "c++-module-codegen"]

def _diagnostic_flags(toolchain):
    flags = list(_WARNINGS[toolchain["kind"]])
    if toolchain["kind"] == "clang":
        if toolchain["major"] >= 13:
            flags += _WARNINGS["gcc"][1:]
        flags.append("-fcolor-diagnostics")
    return flags

def _default_feature(toolchain):
    options = toolchain["options"]
    always = ["-B" + toolchain["binutils_dir"]] if toolchain["binutils_dir"] else []
    always += ["-fstack-protector"] + _diagnostic_flags(toolchain) + ["-fno-omit-frame-pointer"]

    # ThinLTO's back end runs no preprocessor, and would warn of the flag.
    flag_sets = fixed(COMPILE, ["-U_FORTIFY_SOURCE"], off = ["thin_lto"] if toolchain["kind"] == "clang" else [])
    flag_sets += fixed(COMPILE, always)
    flag_sets += fixed(COMPILE, ["-g"], on = ["dbg"])
    flag_sets += fixed(COMPILE, _OPTIMISED, on = ["opt"])
    flag_sets += fixed(["c-compile"], options.get("BAZEL_CONLYOPTS", []))
    flag_sets += fixed(CXX_COMPILE + ["lto-backend"], options.get("BAZEL_CXXOPTS", ["-std=" + DEFAULT_STANDARD]))

    # cudacc drops this standard for kernels, whose libraries may need a newer one. The user's own choice stays.
    variables = {} if "BAZEL_CXXOPTS" in options else {"CUDACC_DEFAULT_STD": DEFAULT_STANDARD}
    return cc.feature(
        name = "default_compile_flags",
        enabled = True,
        flag_sets = flag_sets,
        env_sets = environment(CXX_COMPILE, variables),
    )

def compile_features(toolchain):
    """Returns the features for compiles, in the order of their flags.

    Args:
      toolchain: cudaconf's description of the compiler.

    Returns:
      A list of features.
    """

    # Without this gcc resolves the sandbox's links, and reports headers that Bazel does not know.
    paths = ["-fno-canonical-system-headers"] if toolchain["kind"] == "gcc" else []
    linux = toolchain["os"] == "linux"
    return [
        _default_feature(toolchain),
        cc.feature(
            name = "sanitize_pwd",  # Keeps the sandbox's path out of debug information.
            enabled = True,
            env_sets = environment(COMPILE, {"PWD": "/proc/self/cwd"} if linux else {}),
        ),
        cc.feature(
            name = "per_object_debug_info",
            enabled = linux,
            flag_sets = if_set(_OBJECT_ACTIONS, "per_object_debug_info_file", "-gsplit-dwarf", "-g"),
        ),
        cc.feature(
            name = "serialized_diagnostics_file",
            flag_sets = if_set(COMPILE, "serialized_diagnostics_file", "--serialize-diagnostics", "{}"),
        ),
        cc.feature(
            name = "external_include_paths",
            flag_sets = for_each(COMPILE, "external_include_paths", "-isystem", "{}"),
        ),
        cc.feature(
            name = "reproducible_compile_flags",
            enabled = True,
            flag_sets = fixed(COMPILE, paths + ["-Wno-builtin-macro-redefined"] + _REDACTED_TIMESTAMPS),
        ),
    ]
