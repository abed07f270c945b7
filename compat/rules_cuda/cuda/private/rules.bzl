"""The rules cuda_objects and cuda_library, with the behaviour that they have in rules_cuda."""

load("@cuda_configure//cuda:defs.bzl", "cuda_common")
load("@cuda_configure//cuda/private:for_rules_cuda.bzl", "HELPER_SUFFIX", "may_have_device_code")
load("@cuda_configure_support//:cc.bzl", "cc")
load(":archs.bzl", "has_lto")
load(
    ":compiling.bzl",
    "COMPILE_ATTRS",
    "arch_specs",
    "compile_sources",
    "cuda_defines",
    "cuda_infos",
    "find_tools",
    "public_context",
)
load(":providers.bzl", "CudaInfo")

def _cc_infos(targets):
    return [target[cc.Info] for target in targets if cc.Info in target]

def _with_deps(ctx, field, own):
    return depset(own, transitive = [getattr(info, field) for info in cuda_infos(ctx)])

def _runfiles(ctx, targets):
    return ctx.runfiles().merge_all([target[DefaultInfo].default_runfiles for target in targets])

def _output_groups(plain, relocatable, **others):
    # Each source has one object, which suits both programs and shared libraries.
    groups = dict(objects = plain, pic_objects = plain, rdc_objects = relocatable, rdc_pic_objects = relocatable)
    return OutputGroupInfo(**dict(groups, **others))

def _objects_impl(ctx):
    tools = find_tools(ctx)
    infos = _cc_infos(ctx.attr.deps)
    context = public_context(ctx, tools, infos)

    # Declare both compiles. Bazel runs only the one whose objects the dependent cuda_library uses.
    plain = compile_sources(ctx, tools, context, rdc = False)
    relocatable = compile_sources(ctx, tools, context, rdc = True)
    return [
        DefaultInfo(files = depset(relocatable), runfiles = _runfiles(ctx, ctx.attr.deps)),
        _output_groups(plain, relocatable),
        cc.Info(
            compilation_context = context,
            linking_context = cc.common.merge_cc_infos(cc_infos = infos).linking_context,
        ),
        CudaInfo(
            defines = cuda_defines(ctx),
            dlink_rdc_objects = _with_deps(ctx, "dlink_rdc_objects", []),
            objects = _with_deps(ctx, "objects", plain),
            rdc_objects = _with_deps(ctx, "rdc_objects", relocatable),
        ),
    ]

cuda_objects = rule(
    doc = "Compiles sources into objects, which the nearest cuda_library that depends on this target archives.",
    implementation = _objects_impl,
    attrs = COMPILE_ATTRS,
    fragments = ["cpp"],
    provides = [cc.Info, CudaInfo],
    toolchains = cuda_common.toolchains,
)

def _archive(ctx, tools, objects, cc_infos):
    """Returns the LinkingContext, and the archives."""
    outputs = cc.common.create_compilation_outputs(objects = depset(objects), pic_objects = depset(objects))
    context, linked = cc.common.create_linking_context_from_compilation_outputs(
        name = ctx.label.name,
        actions = ctx.actions,
        alwayslink = ctx.attr.alwayslink,
        cc_toolchain = tools.host.toolchain,
        compilation_outputs = outputs,
        disallow_dynamic_library = True,
        feature_configuration = tools.host.features,
        linking_contexts = [info.linking_context for info in cc_infos],
        user_link_flags = ctx.attr.host_linkopts,
    )
    library = linked.library_to_link
    archives = [library.static_library, library.pic_static_library] if library else []
    return context, [archive for archive in archives if archive]

def _cuda_configure_objects(cc_infos):
    """Returns the objects of dependencies built by cuda_configure's own rules, which are not device-linked yet."""
    files = may_have_device_code(cc_infos, cc_rules_compile_kernels = False)
    return [file for file in files if file.owner.name.endswith(HELPER_SUFFIX)]

def _library_impl(ctx):
    tools = find_tools(ctx)
    rdc = ctx.attr.rdc or has_lto(arch_specs(ctx))
    deps = ctx.attr.deps + ([ctx.attr._device_runtime] if rdc else []) + [ctx.attr._runtime]
    infos = _cc_infos(deps)
    context = public_context(ctx, tools, infos)
    own = compile_sources(ctx, tools, context, rdc)
    objects = _with_deps(ctx, "rdc_objects" if rdc else "objects", own).to_list()
    to_link = _with_deps(ctx, "dlink_rdc_objects", objects if rdc else [])
    if rdc:
        linked = ctx.actions.declare_file("_objs/{}/{}_dlink.o".format(ctx.label.name, ctx.label.name.split("/")[-1]))
        inputs = to_link.to_list() + _cuda_configure_objects(infos)
        cuda_common.device_link(ctx, tools, inputs, linked, ctx.attr.linkopts)
        objects = objects + [linked]
    linking_context, archives = _archive(ctx, tools, objects, infos)
    return [
        DefaultInfo(files = depset(archives), runfiles = _runfiles(ctx, deps)),
        _output_groups([] if rdc else own, own if rdc else [], lib = archives[:1], pic_lib = archives[-1:]),
        cc.Info(compilation_context = context, linking_context = linking_context),
        CudaInfo(defines = cuda_defines(ctx), dlink_rdc_objects = to_link, objects = depset(), rdc_objects = depset()),
    ]

cuda_library = rule(
    doc = "Builds a static library from CUDA sources.",
    implementation = _library_impl,
    attrs = dict(
        COMPILE_ATTRS,
        alwayslink = attr.bool(doc = "Whether programs link all the objects, even unused ones. Defaults to False."),
        host_linkopts = attr.string_list(doc = "Flags for the links of dependent programs. Defaults to none."),
        linkopts = attr.string_list(doc = "Flags for the device link, one per string. Defaults to none."),
        rdc = attr.bool(doc = "Whether to compile relocatable code and device-link it with `deps`. Defaults to False."),
        _device_runtime = attr.label(default = "@cuda//:for_device_links"),
        _runtime = attr.label(default = "//cuda:runtime"),
    ),
    fragments = ["cpp"],
    provides = [cc.Info, CudaInfo],
    toolchains = cuda_common.toolchains,
)
