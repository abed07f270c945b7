"""The `runtime` attribute, which chooses one target's CUDA runtime in place of the build's."""

load("@cuda_configure_support//:bazel.bzl", "BAZEL_MAJOR")
load("//cuda/private/rules:runtime.bzl", "RUNTIMES", "parse_runtime", "replace_runtime")
load("//cuda/private/rules/linking:relocatable.bzl", "LTO_FEATURE", "may_be_relocatable")
load("//cuda/private/util:attributes.bzl", "for_helper", "omit", "pick")
load("//cuda/private/util:selects.bzl", "keep_labels")

# The C++ rules take files with these extensions in `deps`.
_LINKER_SCRIPTS = (".ld", ".lds", ".ldscript")

def check_runtime(name, choice):
    """Refuses a wrong value of a target's `runtime`. The value of a select() is checked during analysis."""
    if choice and type(choice) != "select":
        parse_runtime(name, choice)

def _is_linker_script(label):
    return label.endswith(_LINKER_SCRIPTS)

def _linkstatic_for(choice):
    """A program that Bazel links dynamically would get the static runtime as a shared library."""
    is_shared = not choice or type(choice) == "string" and choice.strip().lower() in ["", "shared"]
    return {} if is_shared else {"linkstatic": True}

def _wrap_deps(name, suffix, deps, attributes, label_of):
    """Declares a replace_runtime target of `deps`, and returns the labels that the C++ rule lists in their place."""
    if not deps:
        return []
    runtimes = [label_of("//cuda:cudart_" + each) for each in RUNTIMES]
    replace_runtime(
        name = name + suffix,
        choice = attributes["runtime"],
        owner = name,
        runtimes = select({label_of("//:is_cuda_enabled"): runtimes, "//conditions:default": []}),
        deps = deps,
        **for_helper(attributes)
    )
    return [":" + name + suffix] + keep_labels(deps, _is_linker_script)

def _repeat_deps_as_hints(attributes):
    """Repeats the dependencies in `aspect_hints`, where their only effect is to stay direct dependencies.

    Bazel walks the graph by recursion, and a long chain of libraries overflows its stack if each step takes a detour.
    """
    lists = [each for each in pick(attributes, ["deps", "implementation_deps"]).values() if type(each) == "list"]

    # The attribute takes no files, such as linker scripts.
    targets = [label for each in lists for label in each if "." not in str(label).rpartition("/")[2]]
    if BAZEL_MAJOR < 7 or not targets or "aspect_hints" in attributes:
        return {}
    return {"aspect_hints": {native.package_relative_label(label): True for label in targets}.keys()}

def with_runtime(name, attributes, label_of, first = [], last = []):
    """Applies the `runtime` attribute of a target, if it is set, to the target's dependencies.

    Args:
      name: The C++ rule's name.
      attributes: The attributes of the C++ rule, and `runtime`.
      label_of: A function that turns "//cuda:cudart" into the full label in the CUDA repository.
      first: Labels to put before `deps`. They must not depend on a runtime.
      last: Labels to put after `deps`. Wrapped with `deps`, they would double the depth of a chain's depsets.

    Returns:
      The attributes to give the C++ rule.
    """
    choice = attributes.get("runtime")
    check_runtime(name, choice)
    changed = {"deps": attributes.get("deps", [])}
    if choice:
        for attribute, deps in pick(attributes, ["deps", "implementation_deps"]).items():
            changed[attribute] = _wrap_deps(name, "__" + attribute, deps, attributes, label_of)
        last = _wrap_deps(name, "__runtime", last, attributes, label_of)
        changed.update(_repeat_deps_as_hints(attributes))
    changed["deps"] = first + changed["deps"] + last
    return dict(dict(omit(attributes, ["runtime"]), **changed), **_linkstatic_for(choice))

def for_device_link(attributes, is_test):
    """Returns the attributes that tell NAME__cuda how its C++ rule links.

    Args:
      attributes: The attributes of the C++ rule, and `runtime`.
      is_test: Whether that rule is cc_test.

    Returns:
      A dictionary.
    """
    linking = dict({"linkstatic": not is_test}, **pick(attributes, ["additional_linker_inputs", "linkstatic"]))
    return dict(linking, **_linkstatic_for(attributes.get("runtime")))

def library_linkstatic(attributes):
    """Makes a library with relocatable device code static, since a device link cannot span shared libraries.

    Args:
      attributes: The attributes of a cuda_library.

    Returns:
      The `linkstatic` of its cc_library.
    """
    rdc, linkstatic = attributes.get("rdc"), attributes.get("linkstatic")
    by_feature = repr(LTO_FEATURE) in repr(attributes.get("features"))
    if by_feature or may_be_relocatable(pick(attributes, ["copts", "cxxopts"])) or rdc and linkstatic:
        return True
    by_build = str(Label("//cuda/private/rules/linking:build_is_relocatable"))
    return rdc or linkstatic or select({by_build: True, "//conditions:default": False})
