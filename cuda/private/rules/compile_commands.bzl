"""The rule that writes compile_commands.json. go/internal/tools/editor translates the commands."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:cudacc.bzl", "compile_arguments")
load("//cuda/private/actions:tools.bzl", "find_cuda")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load("//cuda/private/util:sources.bzl", "CC_HEADER", "CUDA_HEADER", "PREBUILT", "kind_of")
load(":launcher.bzl", "launcher")

_CommandsInfo = provider(
    "The compiles of a target and of all below it.",
    fields = {"actions": "A depset of structs, for the verb `editor`.", "files": "A depset of what those name."},
)

_BELOW = ["binary", "data", "deps", "implementation_deps", "library", "src", "srcs", "tests"]

def _files_in(ctx, attributes):
    return [file for name in attributes for file in getattr(ctx.rule.files, name, [])]

def _write_arguments(ctx, action, number):
    """Returns the file, or None if the action is no compile."""
    arguments = compile_arguments(action)
    if not arguments and action.mnemonic != "CppCompile":
        return None
    file = ctx.actions.declare_file("_compile_commands/{}/{}.txt".format(ctx.label.name, number))
    ctx.actions.write(file, arguments or "\n".join(action.argv))
    return file

def _infos_below(ctx):
    values = [getattr(ctx.rule.attr, name, None) for name in _BELOW]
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
    below = _infos_below(ctx)
    libraries = [target, getattr(ctx.rule.attr, "flags_library", None)]
    included = [each[cc.Info].compilation_context.headers for each in libraries if each and cc.Info in each]
    return [_CommandsInfo(
        actions = depset(actions, transitive = [info.actions for info in below], order = "preorder"),
        files = depset(files, transitive = included + [info.files for info in below]),
    )]

_commands = aspect(
    implementation = _commands_impl,
    apply_to_generating_rules = True,
    attr_aspects = _BELOW,
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)

def _compile_commands_impl(ctx):
    internal = find_cuda(ctx).internal
    infos = [target[_CommandsInfo] for target in ctx.attr.targets if _CommandsInfo in target]
    actions = depset(transitive = [info.actions for info in infos], order = "preorder")
    listing = ctx.actions.declare_file(ctx.label.name + ".actions.json")
    ctx.actions.write(listing, json.encode(actions.to_list()))

    # As runfiles, the generated headers and sources are built, and nothing is compiled.
    files = depset(transitive = [info.files for info in infos]).to_list()
    generated = [listing] + [file for file in files if not file.is_source]
    verb = ["editor", "--actions=" + listing.path, internal.repository_flag, "--name=" + str(ctx.label)]
    made = launcher(ctx, internal.cudacc, generated, verb = verb)
    return [DefaultInfo(executable = made.program, runfiles = made.runfiles)]

_compile_commands = rule(
    implementation = _compile_commands_impl,
    attrs = {"targets": attr.label_list(aspects = [_commands], mandatory = True, allow_empty = False)},
    executable = True,
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)

def _without_gpu(target):
    """Bazel skips whatever depends on a test that it skips, so a GPU test of this package gives way to its program."""
    declared = native.existing_rule(str(target).lstrip(":"))
    return declared["binary"] if declared and declared["kind"] == "gpu_test" else target

def cuda_compile_commands(name, targets, tags = [], **attributes):
    """A target whose `bazel run` writes compile_commands.json at the root of the workspace.

    Args:
      name: The target.
      targets: The CUDA and C++ of these, and of all that they depend on, is listed.
      tags: As for any rule. Wildcards leave it out.
      **attributes: Those that all rules have. It may name tests.
    """
    if type(targets) == "list":
        targets = [_without_gpu(target) for target in targets]
    attributes = dict({"testonly": True}, **attributes)
    _compile_commands(name = name, targets = targets, tags = tags + ["manual"], **attributes)
