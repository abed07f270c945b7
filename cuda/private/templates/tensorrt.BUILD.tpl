load(":build_defs.bzl", "if_tensorrt")

package(default_visibility = ["//visibility:public"])

# Empty unless TF_NEED_TENSORRT is on, because TensorFlow's targets depend on them either way.
[
    alias(
        name = name,
        actual = "%{cuda}//cuda:" + if_tensorrt(actual, "tensorrt_config"),
    )
    for name, actual in {
        "tensorrt": "tensorrt_with_headers",
        "tensorrt_headers": "tensorrt_headers_with_config",
        "tensorrt_include": "tensorrt_headers",
        "tensorrt_lib": "tensorrt",
    }.items()
]

alias(
    name = "tensorrt_config_py",
    actual = "%{cuda}//cuda:tensorrt_config_py",
)

filegroup(
    name = "build_defs_bzl",
    srcs = ["build_defs.bzl"],
)

# An installed library brings its own licence; nothing of it is shipped from here.
filegroup(name = "LICENSE")
