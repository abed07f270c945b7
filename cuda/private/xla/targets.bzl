"""Declares the targets of a sibling repository, such as @cuda_cudart, from its row in siblings.bzl."""

load("//cuda/private/rules:flags.bzl", "ml_setting")
load(":rules.bzl", "nvcc_feature", "placed_files")
load(":siblings.bzl", "PLACED_FILES", "SIBLINGS")

_MANUAL = ["manual"]

def _label(toolkit, target):
    return toolkit.label(target if target.startswith("//") else "//cuda:" + target)

def _wheel_search_path(toolkit, library):
    """Returns rpath flags that let a library one or two directories below site-packages find NVIDIA's wheel."""
    directory = toolkit.wheel_dirs.get(library)
    if not directory or toolkit.exe:
        return []
    flags = ["-Wl,-rpath,$ORIGIN/" + up + directory for up in ["../../", "../"]]
    return ml_setting(toolkit.ml_toolchain, "enable_cuda_rpath", flags, []) if toolkit.ml_toolchain else flags

def _declare_libraries(toolkit, sibling):
    is_static = "is_{}_static_linking_enabled".format(sibling.static_with)
    for name, choices in sibling.links.items():
        shared, static = [[_label(toolkit, target) for target in choices[i]] for i in [0, -1]]
        toolkit.component(
            name = name,
            linkopts = _wheel_search_path(toolkit, sibling.library),
            tags = _MANUAL,
            deps = ml_setting(toolkit.ml_toolchain, is_static, static, shared),
        )

def _declare_files(toolkit, name, place, source):
    placed_files(name = place, directory = place.rpartition("/")[0], src = _label(toolkit, source), tags = _MANUAL)
    native.filegroup(name = name, srcs = [place], tags = _MANUAL)

def declare_targets(name, toolkit):
    """Declares every target of one sibling.

    Args:
      name: The sibling's name, such as "cuda_cudart".
      toolkit: The TOOLKIT struct that the CUDA repository generates.
    """
    sibling = SIBLINGS[name]
    _declare_libraries(toolkit, sibling)
    aliases = dict(sibling.aliases, headers = sibling.headers, header_list = sibling.headers)
    for alias, target in aliases.items():
        native.alias(name = alias, actual = _label(toolkit, target), tags = _MANUAL)
    for program in sibling.programs:
        _declare_files(toolkit, program, "bin/" + program, "cuda/bin/" + program + toolkit.exe)
    for target, (directory, source) in PLACED_FILES.get(name, {}).items():
        _declare_files(toolkit, target, directory + "/files", source)
    if name == "cuda_nvcc":
        nvcc_feature(
            name = "feature",
            check = toolkit.label("//hermetic:knows_ml_toolchain"),
            nvcc = "bin/nvcc",
            release = toolkit.release,
            tags = _MANUAL,
        )
