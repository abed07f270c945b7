"""The rule behind cuda_compile_commands. An aspect gathers the commands, and go/internal/tools/editor converts them."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:cudacc.bzl", "compile_arguments")
load("//cuda/private/actions:tools.bzl", "find_cuda")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load("//cuda/private/util:sources.bzl", "CC_HEADER", "CUDA_HEADER", "PREBUILT", "kind_of")
load(":launcher.bzl", "launcher")

_CommandsInfo = provider(
    "The compile actions of a target and its transitive dependencies.",
    fields = {"actions": "A depset of structs, for the verb `editor`.", "files": "A depset of their inputs."},
)

_DEPENDENCY_ATTRIBUTES = ["binary", "data", "deps", "implementation_deps", "library", "src", "srcs", "tests"]

def _files_in(ctx, attributes):
    return [file for name in attributes for file in getattr(ctx.rule.files, name, [])]

def _write_arguments(ctx, action, number):
    """Writes an action's command line to a file. Returns the file, or None if the action does not compile."""
    arguments = compile_arguments(action)
    if not arguments and action.mnemonic != "CppCompile":
        return None
    file = ctx.actions.declare_file("_compile_commands/{}/{}.txt".format(ctx.label.name, number))
    ctx.actions.write(file, arguments or "\n".join(action.argv))
    return file

def _infos_of_dependencies(ctx):
    values = [getattr(ctx.rule.attr, name, None) for name in _DEPENDENCY_ATTRIBUTES]
    targets = [target for value in values for target in (value if type(value) == "list" else [value])]
    return [target[_CommandsInfo] for target in targets if type(target) == "Target" and _CommandsInfo in target]

def _commands_impl(target, ctx):
    own = _files_in(ctx, ["additional_compiler_inputs", "hdrs", "kept_srcs", "src", "srcs", "textual_hdrs"])
    own = [file for file in own if kind_of(file.basename) != PREBUILT]
    listed = _files_in(ctx, ["hdrs", "kept_srcs", "srcs"])
    headers = [file.path for file in listed if file.is_source and kind_of(file.basename) in [CC_HEADER, CUDA_HEADER]]
    actions, files = [], []
    for number, action in enumerate(target.actions):
        file = _write_arguments(ctx, action, number)
        if file:
            is_verb = bool(compile_arguments(action))
            actions.append(struct(arguments = file.path, headers = tuple(headers), is_verb = is_verb))
            files.append(file)
    if actions:
        internal = ctx.toolchains[CUDA_TOOLCHAIN_TYPE].cuda.internal
        files += own + ([internal.probed] if internal else [])
    of_deps = _infos_of_dependencies(ctx)
    libraries = [target, getattr(ctx.rule.attr, "flags_library", None)]
    included = [each[cc.Info].compilation_context.headers for each in libraries if each and cc.Info in each]
    return [_CommandsInfo(
        actions = depset(actions, transitive = [info.actions for info in of_deps], order = "preorder"),
        files = depset(files, transitive = included + [info.files for info in of_deps]),
    )]

_commands = aspect(
    implementation = _commands_impl,
    apply_to_generating_rules = True,
    attr_aspects = _DEPENDENCY_ATTRIBUTES,
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)

def _compile_commands_impl(ctx):
    internal = find_cuda(ctx).internal
    infos = [target[_CommandsInfo] for target in ctx.attr.targets if _CommandsInfo in target]
    actions = depset(transitive = [info.actions for info in infos], order = "preorder")
    listing = ctx.actions.declare_file(ctx.label.name + ".actions.json")
    ctx.actions.write(listing, json.encode(actions.to_list()))

    # Listing generated headers and sources as runfiles makes Bazel build them, without compiling anything.
    files = depset(transitive = [info.files for info in infos]).to_list()
    generated = [listing] + [file for file in files if not file.is_source]
    verb = ["editor", "--actions=" + listing.path, internal.repository_flag, "--name=" + str(ctx.label)]
    launch = launcher(ctx, internal.cudacc, generated, verb = verb)
    return [DefaultInfo(executable = launch.program, runfiles = launch.runfiles)]

compile_commands = rule(
    implementation = _compile_commands_impl,
    attrs = {"targets": attr.label_list(aspects = [_commands], mandatory = True, allow_empty = False)},
    executable = True,
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
