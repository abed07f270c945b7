"""The rule of every library and set of headers in //cuda."""

load("@cuda_configure_support//:bazel.bzl", "BAZEL_MAJOR")
load("@cuda_configure_support//:cc.bzl", "cc")
load(
    "//cuda/private:cc_toolchain.bzl",
    "TOOLCHAIN_ATTRS",
    "TOOLCHAIN_RULE",
    "configure_features",
    "find_toolchain",
    "has_feature",
)

_ComponentInfo = provider(
    "What a component hands to those that depend on it, besides its CcInfo.",
    fields = {"failures": "Files whose actions fail with the reason that something is missing."},
)

# All shared libraries go in this one directory of Bazel's _solib, because they find each other,
# and what they open at run time, through $ORIGIN. cudacc knows the name.
_SOLIB_DIR = "cuda_libraries"

def _failure(ctx, problem):
    """Fails when built rather than when analysed, so that queries and IDEs still work."""
    if not problem:
        return []
    header = ctx.actions.declare_file(ctx.label.name + ".missing.h")
    ctx.actions.run(
        executable = ctx.file.explainer,
        arguments = ["--cudacc-explain", problem],
        outputs = [header],
        mnemonic = "CudaMissing",
        progress_message = "Looking for " + str(ctx.label),
    )
    return [header]

def _libraries(ctx):
    """Returns the libraries to link, and the files that programs load."""
    if not (ctx.files.shared or ctx.files.import_library or ctx.files.static):
        return [], []
    toolchain = find_toolchain(ctx)
    features = configure_features(ctx, toolchain)
    common = dict(actions = ctx.actions, cc_toolchain = toolchain, feature_configuration = features)
    library = cc.common.create_library_to_link
    if ctx.files.import_library:
        # Bazel copies each DLL beside the program. Plugins are listed for that, with nothing of their own to link.
        dlls = (ctx.files.shared or [None]) + ctx.files.plugins
        imports = ctx.files.import_library[0]
        return [library(interface_library = imports, dynamic_library = dll, **common) for dll in dlls], []
    if not ctx.files.shared:
        return [library(static_library = file, pic_static_library = file, **common) for file in ctx.files.static], []
    loaded = [
        library(dynamic_library = file, dynamic_library_symlink_path = _SOLIB_DIR + "/" + file.basename, **common)
        for file in ctx.files.shared + ctx.files.bundled + ctx.files.plugins
    ]
    return loaded[:1 + len(ctx.files.bundled)], [each.dynamic_library for each in loaded]

def _with_module_map(ctx, context):
    """Adds a module map, without which layering_check refuses the headers. It has those of dependencies too."""
    toolchain = find_toolchain(ctx)
    features = configure_features(ctx, toolchain, unsupported = ["header_modules", "parse_headers"])
    if not has_feature(features, "module_maps"):
        return context
    headers = context.headers.to_list()
    if BAZEL_MAJOR < 6:  # These refuse other endings.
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

def _component_impl(ctx):
    no_headers = _failure(ctx, ctx.attr.problem)
    inherited = [dep[_ComponentInfo].failures for dep in ctx.attr.deps + ctx.attr.opens if _ComponentInfo in dep]
    failures = depset(no_headers + _failure(ctx, ctx.attr.library_problem), transitive = inherited)
    linked, loaded = _libraries(ctx)
    runfiles = ctx.runfiles(loaded)
    for dep in ctx.attr.deps + ctx.attr.opens:
        runfiles = runfiles.merge(dep[DefaultInfo].default_runfiles)

    flags, link_inputs = list(ctx.attr.linkopts), failures.to_list() + ctx.files.link_inputs
    for stub in ctx.files.stub:
        # By path, so that it gets no run-time search path and can never shadow the driver.
        flags.append(stub.path)
        link_inputs.append(stub)
    if ctx.attr.opens and not ctx.files.shared:
        solib = [
            file
            for file in runfiles.files.to_list()
            if file.dirname.endswith("/" + _SOLIB_DIR) and ".so" in file.basename
        ]
        flags += ["-Wl,-rpath-link," + file.dirname for file in solib[:1]]

    package = "/".join([part for part in [ctx.label.workspace_root, ctx.label.package] if part])
    own = cc.Info(
        compilation_context = cc.common.create_compilation_context(
            headers = depset(ctx.files.hdrs + no_headers),
            system_includes = depset([package if dir == "." else package + "/" + dir for dir in ctx.attr.includes]),
        ),
        linking_context = cc.common.create_linking_context(linker_inputs = depset([cc.common.create_linker_input(
            owner = ctx.label,
            libraries = depset(linked),
            user_link_flags = depset(flags),
            additional_inputs = depset(link_inputs),
        )])),
    )
    infos = [dep[cc.Info] for dep in ctx.attr.deps]

    # Include directories of dependencies come first, for users' own Thrust; libraries of dependencies last.
    headers = cc.common.merge_cc_infos(cc_infos = infos + [own]).compilation_context
    return [
        cc.Info(
            compilation_context = _with_module_map(ctx, headers),
            linking_context = cc.common.merge_cc_infos(cc_infos = [own] + infos).linking_context,
        ),
        DefaultInfo(
            files = depset(ctx.files.hdrs + ctx.files.shared + ctx.files.static, transitive = [failures]),
            runfiles = runfiles,
        ),
        _ComponentInfo(failures = failures),
    ]

cuda_component = rule(
    doc = "A library or set of headers of the toolkit, or the explanation of its absence.",
    implementation = _component_impl,
    attrs = dict(
        TOOLCHAIN_ATTRS,
        bundled = attr.label_list(allow_files = True, doc = "Libraries that `shared` needs in place of the system's."),
        configuration = attr.label(doc = "Fails analysis if the repository could not be configured."),
        explainer = attr.label(allow_single_file = True, doc = "cudacc, which prints a problem."),
        deps = attr.label_list(providers = [cc.Info]),
        hdrs = attr.label_list(allow_files = True),
        import_library = attr.label_list(allow_files = True),
        includes = attr.string_list(doc = "System include directories, from the package."),
        library_problem = attr.string(doc = "Why the library is missing, which stops only links."),
        link_inputs = attr.label_list(allow_files = True),
        linkopts = attr.string_list(),
        opens = attr.label_list(doc = "Components that are loaded at run time, and not linked."),
        plugins = attr.label_list(allow_files = True, doc = "Libraries that `shared` loads at run time."),
        problem = attr.string(doc = "Why the headers are missing."),
        shared = attr.label_list(allow_files = True),
        static = attr.label_list(allow_files = True),
        stub = attr.label_list(allow_files = True, doc = "Linked, and supplied by the machine at run time."),
    ),
    provides = [cc.Info],
    **TOOLCHAIN_RULE
)
