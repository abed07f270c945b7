load("//private:component.bzl", "cuda_component")

package(default_visibility = ["//visibility:public"])

# What the compilers read, under the names that cudacc gives them. These are empty unless actions
# declare the toolkit; cudacc then reaches it through one link, and the toolkit's identity stands for it.

cuda_component(
    name = "for_compiling",
    hdrs = select({
        "//:is_cuda_compiler_clang": %{declared_for_clang},
        "//conditions:default": %{declared_for_nvcc},
    }),
)

cuda_component(
    name = "for_linking",
    link_inputs = %{declared_for_link},
)
