"""The C++ toolchain features that only clang has: layering_check and thin_lto."""

load("@cuda_configure_support//:cc.bzl", "cc")
load(":flag_sets.bzl", "LINK", "LTO_INDEX", "fixed", "for_each", "if_set")

_CHECKED = ["c-compile", "c++-compile", "c++-header-parsing", "c++-module-compile"]

def layering_features(toolchain):
    """Returns the features that make it an error to include a header of an indirect dependency.

    Args:
      toolchain: cudaconf's description of the compiler.

    Returns:
      A list of features.
    """

    # Apple's driver drops these flags unless modules are on.
    direct = ["-Xclang"] if toolchain["os"] == "darwin" else []
    map_file = direct + ["-fmodule-map-file={}"]
    own_map = if_set(_CHECKED, "module_name", *(direct + ["-fmodule-name={}"]))
    own_map += if_set(_CHECKED, "module_map_file", *map_file)
    if toolchain["major"] >= 15:  # C++20 would turn the maps into real modules.
        own_map += fixed(_CHECKED, ["-Xclang", "-fno-cxx-modules"])
    check = fixed(_CHECKED, ["-fmodules-strict-decluse", "-Wprivate-header"])
    check += for_each(_CHECKED, "dependent_module_map_files", *map_file)
    return [
        cc.feature(name = "use_module_maps", requires = [cc.feature_set(["module_maps"])], flag_sets = own_map),
        cc.feature(name = "module_maps", enabled = True),
        cc.feature(name = "layering_check", implies = ["use_module_maps"], flag_sets = check),
    ]

def thin_lto_feature():
    """Returns the feature that makes Bazel index a program once, and then optimise each object in its own action.

    Returns:
      The feature.
    """
    compiles = ["c-compile", "c++-compile"]
    plugin = "-Wl,-plugin-opt,"
    backend = ["lto-backend"]
    return cc.feature(name = "thin_lto", flag_sets = (
        fixed(compiles + LINK + LTO_INDEX, ["-flto=thin"]) +
        if_set(compiles, "lto_indexing_bitcode_file", "-Xclang", "-fthin-link-bitcode={}") +
        fixed(["linkstamp-compile"], ["-DBUILD_LTO_TYPE=thin"]) +
        if_set(LTO_INDEX, "thinlto_optional_params_file", plugin + "thinlto-index-only{}") +
        fixed(LTO_INDEX, [plugin + "thinlto-emit-imports-files"]) +
        if_set(LTO_INDEX, "thinlto_prefix_replace", plugin + "thinlto-prefix-replace={}") +
        if_set(LTO_INDEX, "thinlto_object_suffix_replace", plugin + "thinlto-object-suffix-replace={}") +
        if_set(LTO_INDEX, "thinlto_merged_object_file", plugin + "obj-path={}") +
        if_set(backend, "thinlto_index", "-c", "-fthinlto-index={}") +
        if_set(backend, "thinlto_output_object_file", "-o", "{}") +
        if_set(backend, "thinlto_input_bitcode_file", "-x", "ir", "{}")
    ))

def _system_module_map_impl(ctx):
    # List directories. Bazel's own toolchain lists each header, so installing any system package recompiles all C++.
    lines = ["module \"crosstool\" [system] {"]
    for i, dir in enumerate(ctx.attr.dirs):
        lines.append("  module \"{}\" {{ umbrella {} }}".format(i, json.encode(dir)))
    output = ctx.actions.declare_file(ctx.label.name + ".modulemap")
    ctx.actions.write(output, "\n".join(lines + ["}", ""]))
    return [DefaultInfo(files = depset([output]))]

system_module_map = rule(
    doc = "Lets every target include the compiler's built-in headers under layering_check.",
    implementation = _system_module_map_impl,
    attrs = {"dirs": attr.string_list(doc = "Absolute paths of distinct directories.")},
)
