"""The link flags of our C++ toolchain for gcc and clang."""

load("@cuda_configure_support//:bazel.bzl", "BAZEL_MAJOR")
load("@cuda_configure_support//:cc.bzl", "cc")
load(":flag_sets.bzl", "LINK", "LTO_INDEX", "fixed", "for_each", "if_equal", "if_set")

_ALL_LINKS = LINK + LTO_INDEX
_TYPE = "libraries_to_link.type"
_IS_WHOLE = "libraries_to_link.is_whole_archive"

def _between(first, group, last, **condition):
    return [cc.flag_group(flags = [first], **condition), group, cc.flag_group(flags = [last], **condition)]

def _libraries_feature():
    """Replaces Bazel's legacy feature, which would put the libraries before -no-as-needed and the other flags."""
    name = "%{libraries_to_link.name}"
    objects = cc.flag_group(
        flags = ["%{libraries_to_link.object_files}"],
        iterate_over = "libraries_to_link.object_files",
    )
    file = cc.flag_group(flags = [name])
    group = _between("-Wl,--start-lib", objects, "-Wl,--end-lib", expand_if_false = _IS_WHOLE)
    archive = _between("-Wl,-whole-archive", file, "-Wl,-no-whole-archive", expand_if_true = _IS_WHOLE)
    libraries = cc.flag_group(
        expand_if_available = "libraries_to_link",
        iterate_over = "libraries_to_link",
        flag_groups = [
            if_equal(_TYPE, "object_file_group", flag_groups = group),
            if_equal(_TYPE, "static_library", flag_groups = archive),
            if_equal(_TYPE, "object_file", flags = [name]),
            if_equal(_TYPE, "interface_library", flags = [name]),
            if_equal(_TYPE, "dynamic_library", flags = ["-l" + name]),
            if_equal(_TYPE, "versioned_dynamic_library", flags = ["-l:" + name]),
        ],
    )

    # Passed without -Wl, since cudacc has to look in these objects for device code.
    lto_objects = cc.flag_group(flags = ["@%{thinlto_param_file}"], expand_if_true = "thinlto_param_file")
    return cc.feature(
        name = "libraries_to_link",
        flag_sets = [cc.flag_set(actions = _ALL_LINKS, flag_groups = [libraries, lto_objects])],
    )

def _user_options(toolchain, default_libraries):
    """Returns BAZEL_LINKOPTS and BAZEL_LINKLIBS. Bazel 5 moved the default libraries from the first to the second."""
    options = toolchain["options"]
    if BAZEL_MAJOR >= 5:
        return options.get("BAZEL_LINKOPTS", []), options.get("BAZEL_LINKLIBS", default_libraries)
    if "BAZEL_LINKOPTS" in options:
        return options["BAZEL_LINKOPTS"], options.get("BAZEL_LINKLIBS", [])
    return [], default_libraries + options.get("BAZEL_LINKLIBS", [])

def _default_features(toolchain, flags, optimised, default_libraries, inputs = []):
    options, libraries = _user_options(toolchain, default_libraries)
    flag_sets = fixed(_ALL_LINKS, flags + options) + fixed(_ALL_LINKS, optimised, on = ["opt"])
    return [cc.feature(name = "default_link_flags", enabled = True, flag_sets = flag_sets)] + inputs + [
        cc.feature(name = "user_link_flags", flag_sets = for_each(_ALL_LINKS, "user_link_flags", "{}")),
        cc.feature(name = "default_link_libs", enabled = True, flag_sets = fixed(_ALL_LINKS, libraries)),
    ]

def _darwin_features(toolchain):
    search_paths = "runtime_library_search_directories"
    return _default_features(toolchain, ["-headerpad_max_install_names"], ["-Wl,-dead_strip"], ["-lc++", "-lm"]) + [
        cc.feature(
            name = "allow_undefined_in_nodeps_libraries",
            enabled = True,
            flag_sets = fixed(["c++-link-nodeps-dynamic-library"], ["-undefined", "dynamic_lookup"]),
        ),
        cc.feature(
            name = search_paths,
            enabled = True,
            flag_sets = for_each(LINK, search_paths, "-Xlinker", "-rpath", "-Xlinker", "@loader_path/{}"),
        ),
        cc.feature(name = "generate_linkmap", flag_sets = if_set(LINK[:1], "output_execpath", "-Wl,-map,{}.map")),
    ]

def _linux_features(toolchain):
    flags = ["-fuse-ld=" + toolchain["linker"]] if toolchain["linker"] else []
    if toolchain["binutils_dir"]:
        flags.append("-B" + toolchain["binutils_dir"])
    if toolchain.get("runtime_dir"):
        flags += ["-Xlinker", "-rpath", "-Xlinker", toolchain["runtime_dir"].replace("%", "%%")]
    flags += ["-Wl,-no-as-needed", "-Wl,-z,relro,-z,now"]
    sycl = toolchain.get("sycl", False)
    if toolchain["kind"] == "gcc" and not sycl:  # DPC++ links in gcc's place, and lacks the flag.
        flags.append("-pass-exit-codes")
    libraries = ["-lstdc++", "-lm"]
    if BAZEL_MAJOR >= 7:
        libraries = [flag for name in libraries for flag in ["-Wl,--push-state,-as-needed", name, "-Wl,--pop-state"]]

    # SYCL links its kernels once, for the whole program, so its libraries stay archives.
    features = _default_features(toolchain, flags, ["-Wl,--gc-sections"], libraries, [_libraries_feature()]) + [
        cc.feature(name = "supports_dynamic_linker", enabled = not sycl),
        cc.feature(name = "archive_param_file", enabled = True),
        cc.feature(name = "gcc_quoting_for_param_files", enabled = True),
        cc.feature(name = "generate_linkmap", flag_sets = if_set(LINK[:1], "output_execpath", "-Wl,-Map={}.map")),
    ]
    if toolchain["linker"]:
        features.append(cc.feature(name = "supports_start_end_lib", enabled = not sycl))
    return features

def link_features(toolchain):
    """Returns the features for links, in the order of their flags."""
    return _darwin_features(toolchain) if toolchain["os"] == "darwin" else _linux_features(toolchain)
