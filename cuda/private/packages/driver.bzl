"""The package //driver: the flag for NVIDIA's forward-compatibility driver."""

load("//cuda/private/util:conditions.bzl", "if_setting")
load(":targets.bzl", "MANUAL", "component")

# buildifier: disable=unnamed-macro
def driver_package(repository, _toolkit, flags):
    # Adds //cuda:cuda_compat to programs that use the runtime or the driver API. A boolean, which defaults to false.
    flags.bool_flag(name = "forward_compatibility", build_setting_default = False)
    native.config_setting(name = "is_requested", flag_values = {":forward_compatibility": "True"})
    driver = if_setting(repository, "//driver:is_requested", ["//cuda:cuda_compat"], [])
    component(repository, name = "if_requested", tags = MANUAL, deps = driver)
