load("//private:cc.bzl", "py_library")
load("//private:component.bzl", "cuda_component")
load("//private:flags.bzl", "any_of", "bool_flag")

package(default_visibility = ["//visibility:public"])

exports_files([
    "build_defs.bzl",
    "cuda/cuda_config.h",
    "cuda/cuda_config.py",
    "cuda_config.h",
    "platform.bzl",
] + %{exported_files})

# Settings.

[
    config_setting(
        name = "using_" + compiler + suffix,
        flag_values = {
            "//private:compiler": compiler,
            "//private:enabled": "True",
        },
        values = values,
    )
    for compiler, suffix, values in [
        ("nvcc", "", {}),
        ("clang", "", {}),
        ("clang", "_opt", {"compilation_mode": "opt"}),
    ]
]

config_setting(
    name = "_opt",
    values = {"compilation_mode": "opt"},
)

[
    config_setting(
        name = cpu,
        values = {"cpu": cpu},
    )
    for cpu in [
        "darwin",
        "freebsd",
    ]
]

# The hermetic generation's switches: whether programs link CUDA's libraries, or stubs of their own.

bool_flag(
    name = "include_cuda_libs",
    build_setting_default = False,
)

bool_flag(
    name = "override_include_cuda_libs",
    build_setting_default = False,
)

any_of(
    name = "_any_cuda_libs",
    flags = [
        ":include_cuda_libs",
        ":override_include_cuda_libs",
    ],
)

[
    config_setting(
        name = name,
        flag_values = {flag: "True" for flag in flags},
    )
    for name, flags in {
        "_cuda_libs": [":include_cuda_libs"],
        "any_cuda_libs": [":_any_cuda_libs"],
        "cuda_tools_and_libs": [
            ":_any_cuda_libs",
            "//private:enabled",
        ],
        "overrided_cuda_libs": [":override_include_cuda_libs"],
    }.items()
]

# One target for each library, and for each set of headers.

%{component_targets}
alias(
    name = "cudart",
    actual = select({
        "//private:static_runtime": ":cudart_static",
        "//conditions:default": ":cudart_shared",
    }),
)

alias(
    name = "cuda_runtime",
    actual = select({
        "//private:shared_runtime": ":cudart_shared",
        "//conditions:default": ":cudart_static",
    }),
    tags = ["manual"],
)

# The only target that holds the toolkit's path.
cuda_component(
    name = "cuda_config",
    hdrs = ["third_party/gpus/cuda/cuda_config.h"],
    deps = [":cudart_own_headers"],
)

cuda_component(
    name = "cuda_headers",
    deps = [":cuda_config"] + %{installed_headers},
)

cuda_component(
    name = "cuda",
    deps = [":cuda_headers"] + %{installed_libraries},
)

# Not linked: programs open CUPTI by its soname.
cuda_component(
    name = "cupti_dsos",
    opens = [":cupti"],
    tags = ["manual"],
)

# For @local_config_nccl and @local_config_tensorrt.

[
    cuda_component(
        name = library + "_config",
        hdrs = ["third_party/{0}/{0}_config.h".format(library)],
        includes = ["."],
    )
    for library in [
        "nccl",
        "tensorrt",
    ]
]

[
    cuda_component(
        name = name,
        tags = ["manual"],
        deps = deps,
    )
    for name, deps in {
        "nccl_with_headers": [":nccl_headers"] + select({
            ":cuda_tools_and_libs": [":nccl"],
            "//conditions:default": %{nccl_or_stub},
        }),
        "tensorrt_headers_with_config": [
            ":tensorrt_config",
            ":tensorrt_headers",
        ],
        "tensorrt_with_headers": [
            ":tensorrt",
            ":tensorrt_headers_with_config",
            ":tensorrt_plugin",
        ],
    }.items()
]

py_library(
    name = "tensorrt_config_py",
    srcs = ["tensorrt_config.py"],
)

# Files.

%{file_groups}
filegroup(
    name = "libdevice_root",
    data = [":cuda-nvvm"],
)

filegroup(
    name = "cuda_root",
    srcs = [
        "cuda/bin/bin2c%{exe}",
        "cuda/bin/fatbinary%{exe}",
    ],
    tags = ["manual"],
)

filegroup(
    name = "build_defs_bzl",
    srcs = ["build_defs.bzl"],
)

py_library(
    name = "cuda_config_py",
    srcs = ["cuda/cuda_config.py"],
)

# Other names that TensorFlow's generations have for the above.

[
    alias(
        name = name,
        actual = actual,
        tags = ["manual"],
    )
    for name, actual in {
        "crt_headers": ":cudart_headers",
        "cub_headers": "%{cub_actual}",
        "cuda_libs": ":_cuda_libs" if %{hermetic_repositories} else ":cuda",
        "cuda_tools": "//:is_cuda_enabled",
        "cudnn_header": ":cudnn_headers",
        "implicit_cuda_headers_dependency": ":cuda_headers",
        "nvcc_headers": ":cudart_headers",
        "nvidia_ml": ":nvml",
        "profiler_api_headers": ":cudart_headers",
    }.items()
]

# XLA looks for these in the runfiles of the sibling repositories.
[
    alias(
        name = "runtime_" + tool,
        actual = "@{}//:{}".format(sibling, tool) if %{hermetic_repositories} else "cuda/bin/" + tool + "%{exe}",
        tags = ["manual"],
    )
    for tool, sibling in {
        "fatbinary": "cuda_nvcc",
        "nvdisasm": "cuda_nvdisasm",
        "nvlink": "cuda_nvcc",
        "ptxas": "cuda_nvcc",
    }.items()
]
