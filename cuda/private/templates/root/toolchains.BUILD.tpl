# Every build loads this package, so it names the toolchains without loading them.

_MACHINE = %{toolchain_constraints}

[
    toolchain(
        name = name,
        exec_compatible_with = _MACHINE,
        target_compatible_with = target,
        target_settings = ["//private:use_toolchain"],
        toolchain = "//crosstool:cc-compiler-" + name,
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
        visibility = ["//visibility:public"],
    )
    for name, target in {
        "aarch64": %{cross_constraints},
        "local": _MACHINE,
    }.items()
    if target or name == "local"
]
