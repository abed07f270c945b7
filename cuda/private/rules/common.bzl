"""The actions of our rules, for the authors of other rules."""

load("//cuda/private/actions:compile.bzl", "compile_device_code", "compile_source")
load("//cuda/private/actions:link.bzl", "device_link")
load("//cuda/private/actions:tools.bzl", "RULE_ATTRS", "RULE_TOOLCHAINS", "find_tools")
load("//cuda/private/rules/linking:inputs.bzl", "unlike_bazels")

def _compile(ctx, tools, source, stem, *arguments, **named):
    return compile_source(ctx, tools, source, unlike_bazels(ctx, stem), *arguments, **named)

cuda_common = struct(
    attrs = RULE_ATTRS,
    toolchains = RULE_TOOLCHAINS,
    find_tools = find_tools,
    compile = _compile,
    compile_device_code = compile_device_code,
    device_link = device_link,
)
