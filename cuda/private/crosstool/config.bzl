"""The configuration of a C++ toolchain whose compiler and linker is cudacc."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:nvcc_defaults.bzl", "nvcc_defaults_off")
load("//cuda/private/rules:flags.bzl", "FlagInfo")
load("//cuda/private/util:cc_toolchain.bzl", "COMPILER_IS_CUDACC")
load("//cuda/private/util:labels.bzl", "repository_of")
load(":flag_sets.bzl", "fixed")
load(":kernels.bzl", "kernel_features")
load(":msvc.bzl", "msvc_config")
load(":unix.bzl", "unix_config")

# The CPU names that Bazel's own toolchains use, and that users' select()s expect.
_LEGACY_CPUS = {
    "darwin/x86_64": "darwin",
    "linux/ppc64le": "ppc",
    "linux/x86_64": "k8",
    "windows/x86_64": "x64_windows",
}

def _sycl_features(ctx):
    # TensorFlow's --config=sycl_asan gives the sanitizer only to links, and compiles need it too.
    if "-fsanitize=address" not in ctx.fragments.cpp.linkopts:
        return []
    flag_sets = fixed(["c-compile", "c++-compile"], ["-fsanitize=address"])
    return [cc.feature(name = "instrument_for_asan", enabled = True, flag_sets = flag_sets)]

# With one of these flags, clang may use a different C++ standard library than the one that cudaconf tested.
_STDLIB_FLAGS = ("--gcc-install-dir", "--gcc-toolchain", "--gcc-triple", "--sysroot", "-nostdinc", "-stdlib")

def _library_problem(ctx, toolchain):
    flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts
    return "" if any([flag.startswith(_STDLIB_FLAGS) for flag in flags]) else toolchain.get("library_problem")

def _toolchain_config_impl(ctx):
    toolchain = json.decode(ctx.attr.toolchain)
    problem = toolchain["problem"] or _library_problem(ctx, toolchain)
    if problem:
        fail("\n\n" + problem + "\n")
    cudacc = "{}/cudacc{}".format(ctx.attr.compiler, ctx.attr.exe)
    config = (msvc_config if toolchain["kind"] == "msvc-cl" else unix_config)(toolchain, cudacc)
    config["features"].append(cc.feature(name = COMPILER_IS_CUDACC, enabled = True))
    include_dirs = toolchain["include_dirs"]
    if toolchain.get("sycl"):
        config["features"] += _sycl_features(ctx)
    else:
        archs = ctx.attr.archs[FlagInfo].value if ctx.attr.archs else ""
        config["features"] += kernel_features(toolchain, archs, nvcc_defaults_off(ctx))

        # A kernel's dependency file lists files of //device even if its target does not depend on CUDA. Bazel accepts
        # that only for built-in include directories. See adapter_inputs.bzl.
        include_dirs.append("%package({}//device)%".format(repository_of(ctx.label)))
    return cc.common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "cuda_configure_" + ctx.attr.compiler,
        host_system_name = "local",
        target_system_name = toolchain["triple"],
        target_cpu = _LEGACY_CPUS.get(toolchain["os"] + "/" + toolchain["cpu"], toolchain["cpu"]),
        target_libc = {"darwin": "macosx", "windows": "msvcrt"}.get(toolchain["os"], "local"),
        compiler = toolchain["kind"],
        abi_version = "local",
        abi_libc_version = "local",
        cxx_builtin_include_directories = include_dirs,
        builtin_sysroot = toolchain["sysroot"] or None,
        **config
    )

toolchain_config = rule(
    doc = "Turns what cudaconf found out about a compiler into Bazel's features.",
    implementation = _toolchain_config_impl,
    attrs = {
        "archs": attr.label(providers = [FlagInfo], doc = "The build flag that names GPU architectures."),
        "compiler": attr.string(mandatory = True, doc = "The directory of this package that has cudacc."),
        "configuration": attr.label(doc = "Fails analysis if the repository could not be configured."),
        "exe": attr.string(doc = "The suffix of programs: \".exe\" on Windows, and otherwise empty."),
        "toolchain": attr.string(mandatory = True, doc = "The Toolchain of go/internal/repo/cctoolchain, as JSON."),
    },
    fragments = ["cpp"],
    provides = [cc.ToolchainConfigInfo],
)
