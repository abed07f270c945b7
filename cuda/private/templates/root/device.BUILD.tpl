load("%{cuda_configure}//cuda/private/rules:build_archs.bzl", "build_archs")
load("%{cuda_configure}//cuda/private/rules:toolchain.bzl", "cuda_toolchain")
load("%{cuda_configure}//cuda/private/crosstool:adapter_inputs.bzl", "adapter_inputs")
load("//private:component.bzl", "cuda_component", "toolchain_check")

# Public only because macros name these targets from users' packages.
package(default_visibility = ["//visibility:public"])

exports_files(["cudacc%{exe}"])

_NOT_ENABLED = """error[cuda-off]: This target has CUDA sources, but CUDA is switched off in this build.
  Fix: Build with --config=cuda, or with --%{repository}//:enable_cuda. To let wildcards skip the target while
  CUDA is off, give it target_compatible_with = requires_cuda()."""

build_archs(
    name = "archs",
    flag = "//:archs",
)

cuda_toolchain(
    name = "toolchain",
    archs_flag = ":archs",
    clang = "clang.json",
    compiler = "//private:compiler",
    configured_archs = %{cuda_gpu_architectures},
    cudacc = "cudacc%{exe}",
    # These stop analysis if the toolkit was not found.
    for_compiling = select({
        "//:is_cuda_enabled": "//toolkit:for_compiling",
        "//conditions:default": None,
    }),
    for_linking = select({
        "//:is_cuda_enabled": "//toolkit:for_linking",
        "//conditions:default": None,
    }),
    kernels = "kernels.json",
    machine = "machine.json",
    problem = select({
        "//:is_cuda_enabled": "",
        "//conditions:default": %{failure} if %{is_spared} else _NOT_ENABLED,
    }) if %{cuda_is_configured} else %{off_message},
    tags = ["manual"],
    toolkit = "toolkit.json",
    version = "%{cuda_release}",
)

# What the macros add to deps. Under these names, they never repeat a label that the user lists.

cuda_component(
    name = "runtime",
    cxx_runtime_dirs = %{cxx_runtime_dirs},
    tags = ["manual"],
    deps = ["//cuda:cudart"],
)

cuda_component(
    name = "link_runtime",
    tags = ["manual"],
    deps = %{device_runtime} + [":runtime"],
)

# Not in //private, of whose template users may have an older copy.
config_setting(
    name = "linux",
    constraint_values = ["@platforms//os:linux"],
)

# Holds if CUDA is on and the C++ toolchain is not ours. With CUDA off, no toolchain is resolved for it.
alias(
    name = "under_foreign_toolchain",
    actual = select({
        "//:is_cuda_enabled": ":toolchain_is_foreign",
        "//conditions:default": "//:is_cuda_enabled",
    }),
)

config_setting(
    name = "toolchain_is_foreign",
    flag_values = {":toolchain_takes_kernels": "False"},
)

toolchain_check(name = "toolchain_takes_kernels")

# What cudacc reads as the compiler and the linker of our C++ toolchain.

adapter_inputs(
    name = "for_adapter",
    srcs = [] if %{keep_cc_toolchain} else [
        "clang.json",
        "kernels.json",
        "toolkit.json",
    ],
    archs = ":archs",
    cudacc = "cudacc%{exe}",
    toolkit = select({
        "//:is_cuda_enabled": "//toolkit:for_compiling",
        "//conditions:default": None,
    }),
)

filegroup(
    name = "for_adapter_links",
    srcs = ["toolkit.json"],
)
