"""Declares the targets of a generated //crosstool package. Labels here are those of the generated repository."""

load("@cuda_configure_support//:cc.bzl", "cc_toolchain", "cc_toolchain_suite")
load(":clang.bzl", "system_module_map")
load(":config.bzl", "toolchain_config")

# The values of --cpu and --compiler that --crosstool_top may be asked for.
_CPUS = [
    "aarch64",
    "arm",
    "darwin",
    "darwin_arm64",
    "darwin_x86_64",
    "freebsd",
    "k8",
    "local",
    "piii",
    "ppc",
    "x64_windows",
]
_COMPILERS = ["", "|compiler", "|gcc", "|clang", "|msvc-cl"]

def _select(compilers, value_of):
    return select({condition: value_of[compiler] for condition, compiler in compilers.items()})

def _declare_module_map(name, dirs):
    system_module_map(name = name, dirs = dirs or [], tags = ["manual"])  # Every target exists on every machine.
    return ":" + name if dirs else None

def declare_toolchain(name, compilers, toolchains, exe, archs = None):
    """Declares a cc_toolchain whose compiler is cudacc, with its configuration and files.

    Args:
      name: The cc_toolchain's name.
      compilers: Keys of `toolchains`, by the condition that selects each.
      toolchains: What cudaconf found out about the compilers.
      exe: The suffix of programs: ".exe" on Windows, and otherwise empty.
      archs: The build flag that names GPU architectures, if there is one.
    """
    cudacc_files, descriptions, module_maps = {}, {}, {}
    for compiler in compilers.values():
        toolchain = toolchains[compiler]
        cudacc_files[compiler] = [compiler + "/cudacc" + exe, compiler + "/cudacc.json"]
        descriptions[compiler] = json.encode(toolchain)
        module_maps[compiler] = _declare_module_map("{}-{}".format(name, compiler), toolchain.get("module_dirs"))

    # These two files are all that a plain C++ compile stages. A link may have device code, and needs the toolkit.
    compiler_files, linker_files = ":" + name + "-files", ":" + name + "-linker-files"
    native.filegroup(name = name + "-files", srcs = _select(compilers, cudacc_files))
    native.filegroup(
        name = name + "-linker-files",
        srcs = [compiler_files] + ([] if "sycl" in toolchains else ["//device:for_adapter_links"]),
    )
    toolchain_config(
        name = name + "-config",
        archs = archs,
        compiler = select(compilers),
        configuration = "//private:failure",
        exe = exe,
        tags = ["manual"],
        toolchain = _select(compilers, descriptions),
    )
    cc_toolchain(
        name = name,
        all_files = linker_files,
        ar_files = ":empty",
        as_files = compiler_files,
        compiler_files = compiler_files,
        dwp_files = ":empty",
        linker_files = linker_files,
        module_map = _select(compilers, module_maps),
        objcopy_files = ":empty",
        strip_files = ":empty",
        supports_header_parsing = True,
        supports_param_files = True,
        tags = ["manual"],
        toolchain_config = ":" + name + "-config",
    )

def declare_suite(name):
    """Declares the target for --crosstool_top, and the empty filegroup that the toolchains share."""
    native.filegroup(name = "empty")
    cc_toolchain_suite(
        name = name,
        tags = ["manual"],
        toolchains = {cpu + compiler: ":cc-compiler-local" for cpu in _CPUS for compiler in _COMPILERS},
    )
