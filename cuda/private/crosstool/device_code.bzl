"""Compiles one CUDA source to PTX, a cubin or a fatbin, through our C++ toolchain.

build_defs.bzl uses this rule, since the one in cuda:defs.bzl needs Bazel 6.5.
"""

load("@cuda_configure_support//:cc.bzl", "cc")
load(
    "//cuda/private/util:cc_toolchain.bzl",
    "TOOLCHAIN_ATTRS",
    "TOOLCHAIN_RULE",
    "configure_features",
    "find_toolchain",
)

_ACTION = "c++-compile"

def _expand(ctx, attribute, text):
    return ctx.expand_make_variables(attribute, ctx.expand_location(text, ctx.attr.hdrs), {})

def _device_code_impl(ctx):
    toolchain = find_toolchain(ctx)
    features = configure_features(ctx, toolchain)
    output = ctx.actions.declare_file(ctx.label.name + "." + ctx.attr.format)
    context = cc.common.merge_cc_infos(cc_infos = [dep[cc.Info] for dep in ctx.attr.deps]).compilation_context
    repository = ctx.label.workspace_root or "."
    own_dirs = [repository, ctx.bin_dir.path + "/" + repository]
    flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.cxxopts
    flags += [word for flag in ctx.attr.copts for word in ctx.tokenize(_expand(ctx, "copts", flag))]
    defines = [_expand(ctx, "defines", define) for define in ctx.attr.defines]
    system_dirs = [context.system_includes, getattr(context, "external_includes", depset())]
    variables = cc.common.create_compile_variables(
        cc_toolchain = toolchain,
        feature_configuration = features,
        source_file = ctx.file.src.path,
        output_file = output.path,
        user_compile_flags = flags + ["--cudacc-emit=" + ctx.attr.format],
        include_directories = context.includes,
        quote_include_directories = depset(own_dirs, transitive = [context.quote_includes]),
        system_include_directories = depset(transitive = system_dirs),
        preprocessor_defines = depset(defines, transitive = [context.defines]),
    )
    action = dict(feature_configuration = features, action_name = _ACTION)
    ctx.actions.run(
        executable = cc.common.get_tool_for_action(**action),
        arguments = cc.common.get_memory_inefficient_command_line(variables = variables, **action),
        env = cc.common.get_environment_variables(variables = variables, **action),
        inputs = depset([ctx.file.src] + ctx.files.hdrs, transitive = [context.headers, toolchain.all_files]),
        outputs = [output],
        mnemonic = "CudaDeviceCode",
        progress_message = "Compiling {} to {}".format(ctx.file.src.short_path, ctx.attr.format),
    )
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

device_code = rule(
    implementation = _device_code_impl,
    attrs = dict(
        TOOLCHAIN_ATTRS,
        copts = attr.string_list(doc = "Compiler flags, split and expanded as by cc_library. Defaults to none."),
        defines = attr.string_list(doc = "Macros, as NAME or NAME=VALUE. Defaults to none."),
        deps = attr.label_list(providers = [cc.Info], doc = "Libraries that `src` includes from. Defaults to none."),
        format = attr.string(default = "ptx", values = ["ptx", "cubin", "fatbin"], doc = "Defaults to ptx."),
        hdrs = attr.label_list(allow_files = True, doc = "Headers that `src` includes. Defaults to none."),
        src = attr.label(allow_single_file = True, mandatory = True, doc = "The CUDA source."),
    ),
    **TOOLCHAIN_RULE
)
