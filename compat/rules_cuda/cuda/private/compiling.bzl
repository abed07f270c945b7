"""Reads the attributes, flags and features of a target as rules_cuda does, and compiles its sources."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@cuda_configure//cuda:defs.bzl", "cuda_common")
load(
    "@cuda_configure//cuda/private:for_rules_cuda.bzl",
    "CC_HEADER",
    "CC_SOURCE",
    "CUDA_HEADER",
    "CUDA_SOURCE",
    "NVCC_DEFAULTS",
    "at_least",
    "find_cuda",
    "nvcc_defaults_off",
    "object_stems",
    "sort_files",
    "wants_feature",
)
load("@cuda_configure_support//:cc.bzl", "cc")
load(":archs.bzl", "arch_features", "parse_archs", "translate_archs")
load(":providers.bzl", "CudaArchsInfo", "CudaInfo")

# Each of these attributes is a list of strings that defaults to empty.
_STRING_LISTS = {
    "archs": "Specs such as \"sm_80\" or \"compute_80:sm_80,sm_86\". If empty, --@rules_cuda//cuda:archs applies.",
    "copts": "Flags for the device compiler, one per string. They are not split or expanded.",
    "defines": "Macros, as NAME or NAME=VALUE, for this target and the CUDA targets that depend on it.",
    "host_copts": "Flags for the host compiler, one per string.",
    "host_defines": "Macros, as NAME or NAME=VALUE, for this target and every target that depends on it.",
    "host_local_defines": "The same as `local_defines`, since host and device code are preprocessed alike.",
    "includes": "Directories, relative to the package, to add to the include path of this target and its dependents.",
    "local_defines": "Macros, as NAME or NAME=VALUE, for this target only.",
    "ptxasopts": "Flags for ptxas, one per string.",
}

_FLAGS = "archs cc_host_compile_flags_to_skip copts enable host_copts version".split(" ")

COMPILE_ATTRS = dict(
    [(name, attr.string_list(doc = doc)) for name, doc in _STRING_LISTS.items()] +
    [("_" + name, attr.label(default = Label("//cuda:" + name))) for name in _FLAGS] +
    cuda_common.attrs.items(),
    deps = attr.label_list(providers = [[cc.Info], [CudaInfo]], doc = "C++ and CUDA libraries. Defaults to none."),
    hdrs = attr.label_list(allow_files = True, doc = "Headers for this target and its dependents. Defaults to none."),
    srcs = attr.label_list(allow_files = True, doc = "CUDA, C++ and C sources, and headers. Defaults to none."),
    _headers = attr.label(default = "@cuda//:for_compiling"),
)

_DISABLED = """

error[cuda-off]: This target has CUDA sources, but --@rules_cuda//cuda:enable is off.
  Fix: Switch it on. To let wildcards skip the target, give it target_compatible_with = requires_cuda().
"""

def _flag(ctx, name):
    return getattr(ctx.attr, "_" + name)[BuildSettingInfo].value

def find_tools(ctx):
    """Returns the `tools` of cuda_common. As in rules_cuda, --copt and --cxxopt apply only if a feature asks.

    Args:
      ctx: The rule's context.

    Returns:
      What cuda_common.find_tools returns.
    """
    if not _flag(ctx, "enable"):
        fail(_DISABLED)
    build_flags = [name for name in ["copt", "cxxopt"] if wants_feature(ctx, "cuda_host_use_{}s".format(name))]
    skipped = _flag(ctx, "cc_host_compile_flags_to_skip") + (["-std="] if find_cuda(ctx).compiler == "nvcc" else [])
    return cuda_common.find_tools(ctx, build_flags, skipped)

def arch_specs(ctx):
    """Returns the target's list of ArchSpecInfo, or else the build's."""
    own = parse_archs(";".join(ctx.attr.archs), "The archs of {}".format(ctx.label))
    return own or ctx.attr._archs[CudaArchsInfo].arch_specs

def cuda_infos(ctx):
    """Returns the CudaInfo of each dependency that has one."""
    return [dep[CudaInfo] for dep in ctx.attr.deps if CudaInfo in dep]

def cuda_defines(ctx):
    """Returns the `defines` of the target and its CUDA dependencies. C++ rules do not inherit these."""
    return depset(ctx.attr.defines, transitive = [info.defines for info in cuda_infos(ctx)])

def _include_dirs(ctx):
    dirs = []
    for given in ctx.attr.includes:
        if given.startswith("/"):
            fail("includes has the absolute path {}.\n  Fix: Write it from the package.".format(given))
        parts = [ctx.label.workspace_root, ctx.label.package] + given.split("/")
        in_sources = "/".join([part for part in parts if part not in ["", "."]])
        dirs += [in_sources or ".", (ctx.bin_dir.path + "/" + in_sources).rstrip("/")]
    return dirs

def public_context(ctx, tools, cc_infos):
    """Returns the CompilationContext that dependents get. It has the headers of `srcs` too.

    Args:
      ctx: The rule's context.
      tools: What `find_tools` returned.
      cc_infos: The CcInfo of each dependency.

    Returns:
      The context.
    """
    files = sort_files(ctx.attr.srcs)
    own = cc.common.create_compilation_context(
        headers = depset(ctx.files.hdrs + files[CC_HEADER] + files[CUDA_HEADER]),
        system_includes = depset(_include_dirs(ctx)),
    )
    context, _ = cc.common.compile(
        name = ctx.label.name,
        actions = ctx.actions,
        cc_toolchain = tools.host.toolchain,
        feature_configuration = tools.host.features,
        compilation_contexts = [own] + [info.compilation_context for info in cc_infos + [ctx.attr._headers[cc.Info]]],
        defines = ctx.attr.host_defines,
    )
    return context

def _before_each(option, flags):
    return [word for flag in flags for word in [option, flag]]

def _default_copts(ctx, cuda):
    if cuda.compiler != "nvcc":
        return []
    flags = [flag for name, flag in NVCC_DEFAULTS.items() if name not in nvcc_defaults_off(ctx)]

    # With --dopt=on, device code is optimised even under the feature cuda_device_debug.
    is_opt = ctx.var["COMPILATION_MODE"] == "opt" and "opt" not in ctx.disabled_features
    return flags + (["--dopt=on"] if is_opt and at_least(cuda.version, "11.7") else [])

def _copts(ctx, compiler):
    defines = cuda_defines(ctx).to_list() + ctx.attr.local_defines + ctx.attr.host_local_defines
    defines.append('BAZEL_CURRENT_REPOSITORY="{}"'.format(ctx.label.workspace_root.rpartition("/")[2]))
    for_host = _flag(ctx, "host_copts") + ctx.attr.host_copts
    if compiler == "nvcc":
        forwarded = _before_each("-Xcompiler", for_host) + _before_each("-Xptxas", ctx.attr.ptxasopts)
    else:
        forwarded = for_host + _before_each("-Xcuda-ptxas", ctx.attr.ptxasopts)
    return ["-D" + define for define in defines] + _flag(ctx, "copts") + ctx.attr.copts + forwarded

def compile_sources(ctx, tools, context, rdc):
    """Compiles `srcs`.

    Args:
      ctx: The rule's context.
      tools: What `find_tools` returned.
      context: What `public_context` returned.
      rdc: Whether the device code is relocatable.

    Returns:
      A list of objects.
    """
    files = sort_files(ctx.attr.srcs)
    sources = files[CUDA_SOURCE] + files[CC_SOURCE]
    specs = arch_specs(ctx)
    chosen = translate_archs(specs, tools.cuda.compiler)
    features = arch_features(ctx)
    origin = "The flag --@rules_cuda//cuda:archs" if specs else "The feature " + " and ".join(features.keys())
    options = dict(
        archs = chosen.archs if specs else features.values(),
        origin = origin if not ctx.attr.archs and (specs or features) else "",
        copts = chosen.copts + _default_copts(ctx, tools.cuda) + _copts(ctx, tools.cuda.compiler),
        rdc = rdc,
    )
    return [
        cuda_common.compile(ctx, tools, source, stem + (".rdc" if rdc else ""), context, **options).object
        for source, stem in zip(sources, object_stems(ctx.label.name, sources))
    ]
