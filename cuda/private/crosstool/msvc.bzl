"""Our C++ toolchain for Visual C++. Bazel's legacy features are gcc's, so every flag is spelt out."""

load("@cuda_configure_support//:bazel.bzl", "DEFAULT_STANDARD")
load("@cuda_configure_support//:cc.bzl", "cc")
load(":flag_sets.bzl", "LINK", "SHARED_LINK", "environment", "fixed", "for_each", "if_equal", "if_set")

_COMPILE = ["c-compile", "c++-compile", "linkstamp-compile"]
_ASSEMBLE = ["assemble", "preprocess-assemble"]
_ARCHIVE = ["c++-link-static-library"]

_EXTENSIONS = {
    "alwayslink_static_library": ".lo.lib",
    "dynamic_library": ".dll",
    "executable": ".exe",
    "interface_library": ".if.lib",
    "object_file": ".obj",
    "static_library": ".lib",
}

# Features without flags, whose names Bazel itself looks for. _ENABLED are on by default, and _OPTIONAL are off.
_ENABLED = [
    "archive_param_file",
    "compiler_param_file",
    "copy_dynamic_libraries_to_binary",
    "has_configured_linker_path",
    "no_dotd_file",
    "no_legacy_features",
    "no_stripping",
    "supports_dynamic_linker",
    "supports_interface_shared_libraries",
    "targets_windows",
    "windows_quoting_for_param_files",
]
_OPTIONAL = [
    "generate_pdb_file",
    "no_windows_export_all_symbols",
    "opt",
    "static_link_msvcrt",
    "windows_export_all_symbols",
]

# Bazel wants a path for each of these tools, though Visual C++ has only some.
_TOOLS = ["ar", "cpp", "gcc", "gcov", "ld", "nm", "objcopy", "objdump", "strip"]

def _libraries():
    name, kind = "%{libraries_to_link.name}", "libraries_to_link.type"
    objects = "libraries_to_link.object_files"
    libraries = cc.flag_group(
        expand_if_available = "libraries_to_link",
        iterate_over = "libraries_to_link",
        flag_groups = [
            if_equal(kind, "object_file_group", flags = ["%{" + objects + "}"], iterate_over = objects),
            if_equal(kind, "object_file", flags = [name]),
            if_equal(kind, "interface_library", flags = [name]),
            if_equal(kind, "static_library", flag_groups = [
                cc.flag_group(flags = [name], expand_if_false = "libraries_to_link.is_whole_archive"),
                cc.flag_group(flags = ["/WHOLEARCHIVE:" + name], expand_if_true = "libraries_to_link.is_whole_archive"),
            ]),
        ],
    )
    return [cc.flag_set(actions = LINK + _ARCHIVE, flag_groups = [libraries])]

def _runtime_flags():
    """The C runtime is a DLL unless --features=static_link_msvcrt, and the debugging one under -c dbg."""
    return (
        fixed(_COMPILE, ["/MD"], off = ["static_link_msvcrt", "dbg"]) +
        fixed(_COMPILE, ["/MDd"], on = ["dbg"], off = ["static_link_msvcrt"]) +
        fixed(_COMPILE, ["/MT"], on = ["static_link_msvcrt"], off = ["dbg"]) +
        fixed(_COMPILE, ["/MTd"], on = ["static_link_msvcrt", "dbg"])
    )

def _compile_flags():
    preprocessed = _COMPILE + _ASSEMBLE[1:]
    return (
        fixed(_COMPILE + _ASSEMBLE, ["/nologo"]) +
        fixed(_COMPILE, ["/DCOMPILER_MSVC", "/DNOMINMAX", "/D_CRT_SECURE_NO_WARNINGS", "/bigobj", "/EHsc"]) +
        fixed(_COMPILE, ["/Od", "/Z7"], off = ["opt"]) +
        fixed(_COMPILE, ["/O2", "/DNDEBUG", "/Gy"], on = ["opt"]) +
        _runtime_flags() +
        for_each(preprocessed, "quote_include_paths", "/I{}") +
        for_each(preprocessed, "include_paths", "/I{}") +
        for_each(preprocessed, "system_include_paths", "/I{}") +
        for_each(preprocessed, "preprocessor_defines", "/D{}") +
        for_each(_COMPILE + _ASSEMBLE, "user_compile_flags", "{}") +
        if_set(_COMPILE + _ASSEMBLE, "output_file", "/Fo{}") +
        fixed(_COMPILE + _ASSEMBLE, ["/c"]) +
        if_set(_COMPILE + _ASSEMBLE, "source_file", "{}")
    )

def _link_flags():
    return (
        fixed(LINK + _ARCHIVE, ["/nologo", "/MACHINE:X64"]) +
        fixed(SHARED_LINK, ["/DLL"]) +
        fixed(LINK[:1], ["/SUBSYSTEM:CONSOLE"]) +
        fixed(LINK, ["/DEBUG", "/INCREMENTAL:NO"], on = ["generate_pdb_file"]) +
        fixed(LINK, ["/OPT:REF", "/OPT:ICF"], on = ["opt"]) +
        if_set(LINK + _ARCHIVE, "output_execpath", "/OUT:{}") +
        if_set(SHARED_LINK, "interface_library_output_path", "/IMPLIB:{}") +
        if_set(LINK, "def_file_path", "/DEF:{}") +
        for_each(LINK, "linkstamp_paths", "{}") +
        _libraries() +
        for_each(LINK, "user_link_flags", "{}") +
        if_set(LINK + _ARCHIVE, "linker_param_file", "@{}")
    )

def _standard_feature():
    # Releases of Bazel with an older default standard pass no /std flag, so Visual C++ uses C++14.
    actions = ["c++-compile", "linkstamp-compile"]
    return cc.feature(
        name = "default_cpp_std",
        enabled = DEFAULT_STANDARD == "c++17",
        flag_sets = fixed(actions, ["/std:c++17"]),
        env_sets = environment(actions, {"CUDACC_DEFAULT_STD": "c++17"}),
    )

def _features(toolchain):
    variables = environment(_COMPILE + _ASSEMBLE + LINK + _ARCHIVE, toolchain["env"])
    external_includes = for_each(_COMPILE, "external_include_paths", "/external:I{}")
    return [cc.feature(name = name, enabled = name in _ENABLED) for name in _ENABLED + _OPTIONAL] + [
        cc.feature(name = "dbg", implies = ["generate_pdb_file"]),
        cc.feature(name = "fastbuild", implies = ["generate_pdb_file"]),
        cc.feature(name = "parse_showincludes", enabled = True, flag_sets = fixed(_COMPILE, ["/showIncludes"])),
        cc.feature(name = "msvc_env", enabled = True, env_sets = variables),
        cc.feature(name = "treat_warnings_as_errors", flag_sets = fixed(_COMPILE + LINK, ["/WX"])),
        cc.feature(name = "external_include_paths", flag_sets = external_includes),
        _standard_feature(),
        cc.feature(name = "msvc_flags", enabled = True, flag_sets = _compile_flags() + _link_flags()),
    ]

def msvc_config(toolchain, cudacc):
    """Returns the arguments of create_cc_toolchain_config_info that depend on the kind of compiler.

    Args:
      toolchain: cudaconf's description of the compiler.
      cudacc: The path of cudacc, relative to the toolchain's package.

    Returns:
      A dictionary.
    """
    tools = toolchain["tools"]
    programs = [(_COMPILE, cudacc), (_ASSEMBLE, tools["as"]), (LINK, tools["ld"]), (_ARCHIVE, tools["ar"])]
    return {
        "action_configs": [
            cc.action_config(action_name = action, enabled = True, tools = [cc.tool(path = path)])
            for actions, path in programs
            for action in actions
        ],
        "artifact_name_patterns": [
            cc.artifact_name_pattern(category_name = kind, prefix = "", extension = extension)
            for kind, extension in _EXTENSIONS.items()
        ],
        "features": _features(toolchain),
        "tool_paths": [cc.tool_path(name = name, path = tools.get(name, cudacc)) for name in _TOOLS],
    }
