"""The actions of our rules, for the authors of other rules."""

load("//cuda/private/actions:compile.bzl", "compile_device_code", "compile_source")
load("//cuda/private/actions:link.bzl", "device_link")
load("//cuda/private/actions:tools.bzl", "RULE_ATTRS", "RULE_TOOLCHAINS", "find_tools")

cuda_common = struct(
    attrs = RULE_ATTRS,
    toolchains = RULE_TOOLCHAINS,
    find_tools = find_tools,
    compile = compile_source,
    compile_device_code = compile_device_code,
    device_link = device_link,
)
