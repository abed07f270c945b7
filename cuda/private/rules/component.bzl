"""The rule of every library and set of headers in @local_config_cuda//cuda. Each is called a component."""

load("@cuda_configure_support//:bazel.bzl", "BAZEL_MAJOR")
load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/rules/linking:identity.bzl", "IdentityInfo")
load("//cuda/private/rules/linking:libraries.bzl", "component_linking")
load(
    "//cuda/private/util:cc_toolchain.bzl",
    "TOOLCHAIN_ATTRS",
    "TOOLCHAIN_RULE",
    "configure_features",
    "find_toolchain",
    "has_feature",
)

_ComponentInfo = provider(
    "What a component passes to the components that depend on it, besides its CcInfo.",
    fields = {
        "failures": "Files whose actions fail with the reason that something is missing.",
        "lacks_origin": "Whether this library, or one that comes with it, lacks $ORIGIN in its search path.",
    },
)

def _failure(ctx, problem):
    """Returns a list of one header whose action prints `problem` and fails. Analysis passes, so queries still work."""
    if not problem:
        return []
    header = ctx.actions.declare_file(ctx.label.name + ".missing.h")
    ctx.actions.run(
        executable = ctx.file.cudacc,
        arguments = ["--cudacc-explain", problem],
        outputs = [header],
        mnemonic = "CudaMissing",
        progress_message = "Looking for " + str(ctx.label),
    )
    return [header]

def _with_module_map(ctx, context):
    """Adds a module map, without which layering_check refuses the headers. It covers the dependencies' headers."""
    toolchain = find_toolchain(ctx)
    features = configure_features(ctx, toolchain, unsupported = ["header_modules", "parse_headers"])
    if not has_feature(features, "module_maps"):
        return context
    headers = context.headers.to_list()
    if BAZEL_MAJOR < 6:  # These releases refuse other extensions.
        headers = [file for file in headers if file.extension in ["h", "hpp", "inl"]]
    mapped, _ = cc.common.compile(
        name = ctx.label.name,
        actions = ctx.actions,
        cc_toolchain = toolchain,
        compilation_contexts = [context],
        feature_configuration = features,
        public_hdrs = headers,
    )
    return mapped

def _runfiles(ctx, loaded):
    """Returns the default runfiles and the data runfiles.

    The default runfiles leave out libcudart.so, which linking rules take from the CcInfo. Every CUDA library depends
    on it, and having any runfiles halves the longest chain of cc_library targets that Bazel can analyse.
    """
    as_data = ctx.runfiles(loaded + ctx.files.data)
    default = ctx.runfiles([file for file in loaded if not file.basename.startswith("libcudart.so")] + ctx.files.data)
    for dep in ctx.attr.deps:
        default = default.merge(dep[DefaultInfo].default_runfiles)
        as_data = as_data.merge(dep[DefaultInfo].data_runfiles)
    for dep in ctx.attr.opens:
        default = default.merge(dep[DefaultInfo].data_runfiles)
    return dict(default_runfiles = default, data_runfiles = as_data.merge(default))

def _component_impl(ctx):
    no_headers = _failure(ctx, ctx.attr.problem)
    others = [dep[_ComponentInfo] for dep in ctx.attr.deps + ctx.attr.opens if _ComponentInfo in dep]
    own_failures = no_headers + _failure(ctx, ctx.attr.library_problem)
    failures = depset(own_failures, transitive = [other.failures for other in others])
    lacks_origin = ctx.attr.lacks_origin or any([other.lacks_origin for other in others])
    linking = component_linking(ctx, failures.to_list() + ctx.files.link_inputs, lacks_origin)

    package = "/".join([part for part in [ctx.label.workspace_root, ctx.label.package] if part])
    own = cc.Info(
        compilation_context = cc.common.create_compilation_context(
            headers = depset(ctx.files.hdrs + no_headers),
            system_includes = depset([package if dir == "." else package + "/" + dir for dir in ctx.attr.includes]),
        ),
        linking_context = linking.context,
    )
    infos = [dep[cc.Info] for dep in ctx.attr.deps + [ctx.attr.identity] if dep]

    # Bazel copies only the DLLs that are linked. And on Linux, dlopen from a plugin does not inherit the search path.
    links_opened = ctx.files.import_library or ctx.files.shared and lacks_origin
    opened = [dep[cc.Info] for dep in ctx.attr.opens] if links_opened else []

    # The dependencies' include directories come first, so that a user's own Thrust wins. Their libraries come last.
    headers = cc.common.merge_cc_infos(cc_infos = infos + [own]).compilation_context
    files = ctx.files.hdrs + ctx.files.shared + ctx.files.static + ctx.files.data
    return [
        cc.Info(
            compilation_context = _with_module_map(ctx, headers),
            linking_context = cc.common.merge_cc_infos(cc_infos = [own] + infos + opened).linking_context,
        ),
        DefaultInfo(files = depset(files, transitive = [failures]), **_runfiles(ctx, linking.loaded)),
        _ComponentInfo(failures = failures, lacks_origin = lacks_origin),
    ]

cuda_component = rule(
    doc = "A library or set of headers of the toolkit, or the explanation of its absence.",
    implementation = _component_impl,
    attrs = dict(
        TOOLCHAIN_ATTRS,
        bundled = attr.label_list(allow_files = True, doc = "Libraries that are linked with `shared`."),
        configuration = attr.label(doc = "Fails analysis if the repository could not be configured."),
        cxx_runtime_dirs = attr.string_dict(doc = "For each compiler's path, the directory of its C++ library."),
        data = attr.label_list(allow_files = True),
        cudacc = attr.label(allow_single_file = True),
        deps = attr.label_list(providers = [cc.Info]),
        hdrs = attr.label_list(allow_files = True),
        identity = attr.label(providers = [cc.Info, IdentityInfo], doc = "See linking/identity.bzl."),
        import_library = attr.label_list(allow_files = True),
        includes = attr.string_list(doc = "System include directories, from the package."),
        is_driver = attr.bool(doc = "Whether `shared` takes the place of the machine's driver."),
        is_elf = attr.bool(doc = "Whether the build is for Linux."),
        lacks_origin = attr.bool(doc = "Whether `shared` or a plugin lacks $ORIGIN in its search path."),
        library_problem = attr.string(doc = "Why the library is missing, which stops only links."),
        link_inputs = attr.label_list(allow_files = True),
        linkopts = attr.string_list(),
        opens = attr.label_list(doc = "Components that are loaded at run time."),
        plugins = attr.label_list(allow_files = True, doc = "Libraries that `shared` loads at run time."),
        problem = attr.string(doc = "Why the headers are missing."),
        shared = attr.label_list(allow_files = True),
        static = attr.label_list(allow_files = True),
        stub = attr.label_list(allow_files = True, doc = "A library to link, which the machine has at run time."),
    ),
    provides = [cc.Info],
    **TOOLCHAIN_RULE
)
