"""What the toolchains have in common."""

load("@bazel_tools//tools/cpp:unix_cc_toolchain_config.bzl", "cc_toolchain_config")
load(":cc.bzl", "cc")

# Tests look for the effects of these, to see that a toolchain's flags arrive.
COMPILE_FLAGS = ["-DFROM_TOOLCHAIN=7"]
CXX_FLAGS = ["-std=c++20"]

LINK_LIBS = ["-lstdc++", "-lm"]

def system_tools(compiler, prefix = "/usr/bin/"):
    """Returns tool_paths for a compiler and the system's binutils."""
    names = ["ar", "cpp", "dwp", "gcov", "ld", "llvm-cov", "nm", "objcopy", "objdump", "strip"]
    return {name: prefix + name for name in names} | {"gcc": compiler}

def unix_config(name, cpu = "k8", triple = "x86_64-unknown-linux-gnu", compile_flags = [], **attributes):
    """Declares Bazel's own configuration for Unix, with the common flags."""
    cc_toolchain_config(
        name = name,
        abi_libc_version = "local",
        abi_version = "local",
        compile_flags = COMPILE_FLAGS + compile_flags,
        cpu = cpu,
        cxx_flags = CXX_FLAGS,
        host_system_name = "local",
        link_libs = LINK_LIBS,
        target_libc = "glibc",
        target_system_name = triple,
        toolchain_identifier = native.package_name(),
        **attributes
    )

def linux_toolchain(name, config, cpu = "x86_64", compiler_files = [], linker_files = [], binutils = []):
    """Declares a cc_toolchain and the toolchain that offers it.

    Args:
      name: The target for --extra_toolchains.
      config: The toolchain's configuration.
      cpu: The processor that it builds for, as @platforms names it.
      compiler_files: What compiling reads.
      linker_files: What linking reads.
      binutils: What the other tools read.
    """
    native.filegroup(name = "compiler_files", srcs = compiler_files)
    native.filegroup(name = "linker_files", srcs = linker_files)
    native.filegroup(name = "binutils", srcs = binutils)
    native.filegroup(name = "all_files", srcs = [":binutils", ":compiler_files", ":linker_files"])
    cc.toolchain(
        name = "cc",
        all_files = ":all_files",
        ar_files = ":binutils",
        as_files = ":compiler_files",
        compiler_files = ":compiler_files",
        dwp_files = ":binutils",
        linker_files = ":linker_files",
        objcopy_files = ":binutils",
        strip_files = ":binutils",
        toolchain_config = config,
    )
    native.toolchain(
        name = name,
        target_compatible_with = ["@platforms//cpu:" + cpu, "@platforms//os:linux"],
        toolchain = ":cc",
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
    )
