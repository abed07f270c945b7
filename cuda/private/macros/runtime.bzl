"""The `runtime` attribute, which chooses one target's CUDA runtime in place of the build's."""

load("@cuda_configure_support//:bazel.bzl", "BAZEL_MAJOR")
load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/rules/linking:relocatable.bzl", "LTO_FEATURE", "may_be_relocatable")
load("//cuda/private/util:attributes.bzl", "for_helper", "omit", "pick")
load("//cuda/private/util:selects.bzl", "keep_labels")

_CHOICES = ["shared", "static"]

# The C++ rules take files with these endings in `deps`.
_LINKER_SCRIPTS = (".ld", ".lds", ".ldscript")

def _normal(owner, choice):
    normal = choice.strip().lower() if type(choice) == "string" else choice
    if normal not in _CHOICES + [""]:
        fail("The runtime of {} is {}.\n".format(owner, repr(choice)) +
             "  Fix: Write \"shared\" or \"static\", or leave it out for the build's.")
    return normal

def check_runtime(name, choice):
    """Refuses a wrong value of a target's `runtime`. What a select() gives is checked in analysis."""
    if choice and type(choice) != "select":
        _normal(name, choice)

def _runtime_impl(ctx):
    choice = _normal(ctx.attr.owner, ctx.attr.choice)
    runtimes = ctx.attr.runtimes if choice else []
    deps = [dep for dep in ctx.attr.deps if cc.Info in dep]
    merged = cc.common.merge_cc_infos(direct_cc_infos = [dep[cc.Info] for dep in deps])
    linking_context = merged.linking_context
    if runtimes:
        chosen = runtimes[_CHOICES.index(choice)]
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

_runtime = rule(
    doc = "Stands for some libraries, with one runtime in place of those that they bring.",
    implementation = _runtime_impl,
    attrs = {
        "choice": attr.string(doc = "Empty for the build's."),
        "deps": attr.label_list(allow_files = True, providers = [cc.Info]),
        "owner": attr.string(doc = "The name of the C++ rule."),
        "runtimes": attr.label_list(providers = [cc.Info], doc = "One for each choice, or none while CUDA is off."),
    },
    provides = [cc.Info],
)

def _is_linker_script(label):
    return label.endswith(_LINKER_SCRIPTS)

def _linkstatic_for(choice):
    """A program that Bazel links dynamically would get the static runtime as a shared library."""
    is_shared = not choice or type(choice) == "string" and choice.strip().lower() in ["", "shared"]
    return {} if is_shared else {"linkstatic": True}

def _behind_choice(name, suffix, deps, attributes, label_of):
    """Returns what stands for some dependencies in the C++ rule."""
    if not deps:
        return []
    runtimes = [label_of("//cuda:cudart_" + each) for each in _CHOICES]
    _runtime(
        name = name + suffix,
        choice = attributes["runtime"],
        owner = name,
        runtimes = select({label_of("//:is_cuda_enabled"): runtimes, "//conditions:default": []}),
        deps = deps,
        **for_helper(attributes)
    )
    return [":" + name + suffix] + keep_labels(deps, _is_linker_script)

def _direct_edges(attributes):
    """Repeats the dependencies in `aspect_hints`, where their only effect is to stay direct ones.

    Bazel walks the graph by recursion, and a long chain overflows its stack if a helper stands at each step.
    """
    lists = [each for each in pick(attributes, ["deps", "implementation_deps"]).values() if type(each) == "list"]

    # The attribute takes no files, such as linker scripts.
    targets = [label for each in lists for label in each if "." not in str(label).rpartition("/")[2]]
    if BAZEL_MAJOR < 7 or not targets or "aspect_hints" in attributes:
        return {}
    return {"aspect_hints": {native.package_relative_label(label): True for label in targets}.keys()}

def with_runtime(name, attributes, label_of, first = [], last = []):
    """Puts the dependencies of a target behind its choice of runtime, if it makes one.

    Args:
      name: The C++ rule's name.
      attributes: Those of the C++ rule, and `runtime`.
      label_of: Spells a label of the CUDA repository.
      first: Targets that precede its `deps`, and bring no runtime.
      last: Targets that follow them. Merged with `deps`, they would double the depth of a chain's headers.

    Returns:
      The attributes to give it.
    """
    choice = attributes.get("runtime")
    check_runtime(name, choice)
    changed = {"deps": attributes.get("deps", [])}
    if choice:
        for attribute, deps in pick(attributes, ["deps", "implementation_deps"]).items():
            changed[attribute] = _behind_choice(name, "__" + attribute, deps, attributes, label_of)
        last = _behind_choice(name, "__runtime", last, attributes, label_of)
        changed.update(_direct_edges(attributes))
    changed["deps"] = first + changed["deps"] + last
    return dict(dict(omit(attributes, ["runtime"]), **changed), **_linkstatic_for(choice))

def for_device_link(attributes, is_test):
    """Returns the attributes that tell a cuda_objects how its C++ rule links.

    Args:
      attributes: Those of the C++ rule, and `runtime`.
      is_test: Whether that rule is cc_test.

    Returns:
      A dictionary.
    """
    linking = dict({"linkstatic": not is_test}, **pick(attributes, ["additional_linker_inputs", "linkstatic"]))
    return dict(linking, **_linkstatic_for(attributes.get("runtime")))

def library_linkstatic(attributes):
    """Relocatable device code cannot be linked across the shared libraries that cc_test would make.

    Args:
      attributes: Those of a cuda_library.

    Returns:
      The `linkstatic` of its cc_library.
    """
    rdc, linkstatic = attributes.get("rdc"), attributes.get("linkstatic")
    by_feature = repr(LTO_FEATURE) in repr(attributes.get("features"))
    if by_feature or may_be_relocatable(pick(attributes, ["copts", "cxxopts"])) or rdc and linkstatic:
        return True
    by_build = str(Label("//cuda/private/rules/linking:build_is_relocatable"))
    return rdc or linkstatic or select({by_build: True, "//conditions:default": False})
