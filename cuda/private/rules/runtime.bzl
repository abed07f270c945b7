"""The rule that replaces the CUDA runtime of some libraries with the one that a target's `runtime` chooses."""

load("@cuda_configure_support//:cc.bzl", "cc")

RUNTIMES = ["shared", "static"]

def parse_runtime(owner, choice):
    """Returns one of RUNTIMES, or "" for the build's runtime. `owner` names the target in an error message."""
    normal = choice.strip().lower() if type(choice) == "string" else choice
    return normal if normal in RUNTIMES + [""] else fail(
        "The runtime of {} is {}.\n".format(owner, repr(choice)) +
        "  Fix: Write \"shared\" or \"static\", or leave it out for the build's.",
    )

def _replace_runtime_impl(ctx):
    choice = parse_runtime(ctx.attr.owner, ctx.attr.choice)
    runtimes = ctx.attr.runtimes if choice else []
    deps = [dep for dep in ctx.attr.deps if cc.Info in dep]
    merged = cc.common.merge_cc_infos(direct_cc_infos = [dep[cc.Info] for dep in deps])
    linking_context = merged.linking_context
    if runtimes:
        chosen = runtimes[RUNTIMES.index(choice)]
        last = chosen[cc.Info].linking_context.linker_inputs.to_list()
        replaced = {owner: True for owner in [runtime.label for runtime in runtimes] + [each.owner for each in last]}
        inputs = [each for each in linking_context.linker_inputs.to_list() if each.owner not in replaced] + last
        linking_context = cc.common.create_linking_context(linker_inputs = depset(inputs, order = "topological"))
        deps.append(chosen)
    runfiles = ctx.runfiles()
    for dep in deps:
        runfiles = runfiles.merge(dep[DefaultInfo].default_runfiles)
    return [
        cc.Info(compilation_context = merged.compilation_context, linking_context = linking_context),
        DefaultInfo(runfiles = runfiles),
        coverage_common.instrumented_files_info(ctx, dependency_attributes = ["deps"]),
    ]

replace_runtime = rule(
    doc = "Forwards the CcInfo of `deps`, with the chosen runtime in place of the runtimes that they depend on.",
    implementation = _replace_runtime_impl,
    attrs = {
        "choice": attr.string(doc = "The owner's `runtime` attribute. If it is empty, nothing is replaced."),
        "deps": attr.label_list(allow_files = True, providers = [cc.Info]),
        "owner": attr.string(doc = "The name of the C++ rule."),
        "runtimes": attr.label_list(providers = [cc.Info], doc = "One for each choice, or none while CUDA is off."),
    },
    provides = [cc.Info],
)
