package(default_visibility = ["//visibility:public"])

alias(
    name = "nccl",
    actual = "%{cuda}//cuda:nccl_with_headers",
    tags = ["manual"],
)

alias(
    name = "nccl_headers",
    actual = "%{cuda}//cuda:nccl_headers",
    tags = ["manual"],
)

alias(
    name = "nccl_config",
    actual = "%{cuda}//cuda:nccl_config",
)

# An installed library brings its own licence; nothing of it is shipped from here.
filegroup(name = "LICENSE")
