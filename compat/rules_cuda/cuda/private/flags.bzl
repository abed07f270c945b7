"""Rules for the build flags that skylib's rules cannot express."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@local_config_cuda//private:for_rules_cuda.bzl", "TOOLKIT")
load(":archs.bzl", "parse_archs")
load(":providers.bzl", "CudaArchsInfo")

def _flag_impl(ctx):
    return [BuildSettingInfo(value = ctx.build_setting_value)]

repeatable_flag = rule(implementation = _flag_impl, build_setting = config.string_list(flag = True, repeatable = True))

def _archs_flag_impl(ctx):
    specs = parse_archs(ctx.build_setting_value, "--@rules_cuda//cuda:archs")
    return _flag_impl(ctx) + [CudaArchsInfo(arch_specs = specs)]

archs_flag = rule(implementation = _archs_flag_impl, build_setting = config.string(flag = True))

def _version_flag_impl(ctx):
    wanted = ctx.build_setting_value.strip()
    if wanted and TOOLKIT.release and wanted.split(".")[:2] != TOOLKIT.release.split("."):
        fail("\n\nerror[version-mismatch]: --@rules_cuda//cuda:version is {}, but the toolkit is CUDA {}.\n".format(
            wanted,
            TOOLKIT.release,
        ) + "  Fix: A build has one toolkit. Choose it with --repo_env=HERMETIC_CUDA_VERSION={}.\n".format(wanted))
    return _flag_impl(ctx)

version_flag = rule(implementation = _version_flag_impl, build_setting = config.string(flag = True))
