load(":component.bzl", "cuda_component", "toolchain_check")
load(":flags.bzl", "any_of", "device_compiler", "failure", "ml_setting", "value_of")

# Public only because macros name these targets from users' packages.
package(default_visibility = ["//visibility:public"])

_ML_TOOLCHAIN = "%{ml_toolchain}"

# Only a config_setting can read rules_ml_toolchain's flag, and it does not see the define that forces ours.
any_of(
    name = "enabled",
    condition = ml_setting(_ML_TOOLCHAIN, "is_cuda_enabled", True, False),
    defines = ["using_cuda_clang"] + (["using_cuda_nvcc"] if _ML_TOOLCHAIN else []),
    flags = [] if _ML_TOOLCHAIN else ["//:enable_cuda"],
)

# using_cuda alone asks for the toolchain, and leaves if_cuda() off.
any_of(
    name = "toolchain_wanted",
    defines = ["using_cuda"],
    flags = [":enabled"],
)

device_compiler(
    name = "compiler",
    default = "%{default_compiler}",
    flag = "//:cuda_compiler",
)

value_of(
    name = "runtime",
    flag = "//:runtime",
    if_unset = ml_setting(_ML_TOOLCHAIN, "is_cuda_static_linking_enabled", "static", ""),
)

config_setting(
    name = "use_toolchain",
    flag_values = {":toolchain_wanted": "True"},
)

[
    config_setting(
        name = linkage + "_runtime",
        flag_values = {":runtime": linkage},
    )
    for linkage in [
        "shared",
        "static",
    ]
]

# Libraries look at this only where there is a toolchain for Arm.
config_setting(
    name = "cross",
    constraint_values = ["@platforms//cpu:aarch64"],
)

failure(
    name = "failure",
    checks = ["//hermetic:overrides"] if %{siblings_to_override} and %{cuda_is_configured} else [],
    message = %{failure},
)

cuda_component(name = "nothing")

_NOT_SELECTED = """error[cuda-toolchain-not-selected]: This target has CUDA sources, and TensorFlow's macros give
  those to the C++ toolchain, but Bazel chose one that is not cuda_configure's.
  Fix: To keep your C++ toolchain, set keep_cc_toolchain = True where you configure CUDA, or add this to .bazelrc:
    build --repo_env=CUDA_KEEP_CC_TOOLCHAIN=1
  Or use ours. Build with --config=cuda, after any other --extra_toolchains, and define it in .bazelrc as:
""" + %{bazelrc_lines}

toolchain_check(
    name = "toolchain_check",
    message = _NOT_SELECTED if %{cuda_is_configured} else %{off_message},
    tags = ["manual"],
)

# What cuda_library adds. Under these names, it never repeats a label that the user lists.
cuda_component(
    name = "kernel_runtime",
    tags = ["manual"],
    deps = [
        ":toolchain_check",
        "//cuda:cudart",
    ],
)

cuda_component(
    name = "rdc_runtime",
    tags = ["manual"],
    deps = [
        ":kernel_runtime",
        "//toolkit:for_linking",
    ],
)
