"""The rules that only the sibling repositories use."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "FeatureInfo", "env_entry", "env_set", "feature")

def _placed_files_impl(ctx):
    links = []
    for file in ctx.files.src:
        links.append(ctx.actions.declare_file(ctx.attr.directory + "/" + file.basename))
        ctx.actions.symlink(output = links[-1], target_file = file)
    return [DefaultInfo(files = depset(links), runfiles = ctx.runfiles(links))]

placed_files = rule(
    doc = "Links the files of `src` into `directory` of this repository, so that they are at that path in runfiles.",
    implementation = _placed_files_impl,
    attrs = {"directory": attr.string(), "src": attr.label(allow_files = True)},
)

def _nvcc_feature_impl(ctx):
    actions = [getattr(ACTION_NAMES, name) for name in dir(ACTION_NAMES) if name not in ["to_json", "to_proto"]]
    variables = [env_entry("NVCC_PATH", ctx.file.nvcc.path), env_entry("NVCC_VERSION", ctx.attr.release)]
    return [feature(name = "cuda_nvcc", enabled = True, env_sets = [env_set(actions, variables)])]

nvcc_feature = rule(
    doc = "A C++ toolchain feature that sets NVCC_PATH and NVCC_VERSION, which rules_ml_toolchain's compiler needs.",
    implementation = _nvcc_feature_impl,
    attrs = {"check": attr.label(), "nvcc": attr.label(allow_single_file = True), "release": attr.string()},
    provides = [FeatureInfo],
)
