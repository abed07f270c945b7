load("//private:component.bzl", "cuda_component")

package(default_visibility = ["//cuda:__pkg__"])

filegroup(
    name = "files",
    srcs = %{cccl_files},
)

cuda_component(
    name = "cccl",
    hdrs = [":files"],
    includes = [
        ".",
        "third_party/gpus",
        "third_party/gpus/cuda/include",
    ],
    problem = %{cccl_problem},
    tags = ["manual"],
    deps = ["//:cccl"],
)
