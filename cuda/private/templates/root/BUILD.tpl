load("//private:doctor.bzl", "doctor")
load("//private:flags.bzl", "cuda_switch", "string_flag")

package(default_visibility = ["//visibility:public"])

doctor(
    name = "doctor",
    args = [
        "doctor",
        "--settings=$(rootpath settings.json)",
    ] + %{doctor_arguments} + select({
        ":is_cuda_compiler_clang": ["--compiler=clang"],
        "//conditions:default": ["--compiler=nvcc"],
    }),
    cudaconf = %{cudaconf},
    data = ["settings.json"],
    exe = "%{exe}",
    tags = ["manual"],
)

cuda_switch(
    name = "enable_cuda",
    build_setting_default = %{enabled_by_default},
    enable_override = select({
        ":define_using_cuda_nvcc": True,
        "//conditions:default": False,
    }),
    ml_toolchain = "%{ml_toolchain}",
)

string_flag(
    name = "cuda_compiler",
    build_setting_default = "",
    if_unset = "%{default_compiler}",
    values = [
        "nvcc",
        "clang",
    ],
)

# Replaces the configured compute capabilities, without a refetch.
string_flag(
    name = "archs",
    build_setting_default = "",
)

# Unset, //cuda:cudart is shared and //cuda:cuda_runtime is static.
string_flag(
    name = "runtime",
    build_setting_default = "",
    values = [
        "",
        "shared",
        "static",
    ],
)

# A cc_library with Thrust, CUB or libcu++, which comes before the toolkit's.
label_flag(
    name = "cccl",
    build_setting_default = "//private:nothing",
)

config_setting(
    name = "define_using_cuda_nvcc",
    define_values = {"using_cuda_nvcc": "true"},
)

config_setting(
    name = "is_cuda_enabled",
    flag_values = {"//private:enabled": "True"},
)

config_setting(
    name = "is_cuda_disabled",
    flag_values = {"//private:enabled": "False"},
)

config_setting(
    name = "is_cuda_compiler_clang",
    flag_values = {"//private:compiler": "clang"},
)

config_setting(
    name = "is_cuda_compiler_nvcc",
    flag_values = {"//private:compiler": "nvcc"},
)
