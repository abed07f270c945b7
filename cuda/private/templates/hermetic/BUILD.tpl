load("//private:component.bzl", "cuda_component")
load("//private:flags.bzl", "failure")
load(":overrides.bzl", "overrides_check")

# Public only because macros name these targets from users' packages.
package(default_visibility = ["//visibility:public"])

# What cuda_library adds. Without include_cuda_libs, programs bring their own stub of the runtime.
cuda_component(
    name = "kernel_runtime",
    tags = ["manual"],
    deps = ["//cuda:cuda_headers"] + select({
        "//cuda:any_cuda_libs": ["//device:runtime"],
        "//conditions:default": [],
    }),
)

cuda_component(
    name = "for_adapter",
    tags = ["manual"],
    deps = ["//private:toolchain_check"],
)

cuda_component(
    name = "for_adapter_with_rdc",
    tags = ["manual"],
    deps = [
        "//private:toolchain_check",
        "//toolkit:for_linking",
    ],
)

_ML_TOOLCHAIN_UNKNOWN = """error[bad-setting]: rules_ml_toolchain has CUDA on, and cuda_configure does not see its flag.
  Fix: Add ml_toolchain = "@rules_ml_toolchain" beside hermetic_repositories."""

failure(
    name = "knows_ml_toolchain",
    message = "" if "%{ml_toolchain}" else _ML_TOOLCHAIN_UNKNOWN,
    tags = ["manual"],
)

overrides_check(
    name = "overrides",
    ml_toolchain = "%{ml_toolchain}//common:enable_cuda" if %{siblings_to_override} else None,
    tags = ["manual"],
)

cuda_component(
    name = "static_cudnn",
    library_problem = """error[component-not-found]: cuDNN cannot be linked statically here.
  Fix: Build without link_cudnn_static_libs.""",
    tags = ["manual"],
)
