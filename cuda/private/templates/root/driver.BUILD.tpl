load("//private:component.bzl", "cuda_component")
load("//private:flags.bzl", "bool_flag")

package(default_visibility = ["//visibility:public"])

# Programs that use the runtime or the driver API then bring //cuda:cuda_compat.
bool_flag(
    name = "forward_compatibility",
    build_setting_default = False,
)

config_setting(
    name = "is_requested",
    flag_values = {":forward_compatibility": "True"},
)

cuda_component(
    name = "if_requested",
    tags = ["manual"],
    deps = select({
        ":is_requested": ["//cuda:cuda_compat"],
        "//conditions:default": [],
    }),
)
