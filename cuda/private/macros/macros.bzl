"""The public macros. Each gives its name to a real C++ rule, so that to all other rules and aspects it is one."""

load("@cuda_configure_default//:labels.bzl", "cuda_label")
load("@cuda_configure_support//:cc.bzl", "cc_binary", "cc_library", "cc_test")
load("//cuda/private/rules:device_code.bzl", _device_code_rule = "cuda_device_code")
load("//cuda/private/rules:objects.bzl", "HELPER_SUFFIX", "cuda_objects")
load("//cuda/private/util:attributes.bzl", "for_helper", "given", "omit", "pick")
load("//cuda/private/util:sources.bzl", "CC_HEADER", "PREBUILT", "split_by_name")
load(":flags_library.bzl", "EXPANDED_FLAGS", "FLAGS_SUFFIX", "FLAG_ATTRIBUTES", "declare_flags_library")
load(":gpu_test.bzl", "declare_gpu_test")
load(":locations.bzl", "located", "with_locations")
load(":runtime.bzl", "for_device_link", "library_linkstatic", "with_runtime")

_CUDA_ONLY = ["archs", "device_linkopts", "rdc"]

_FOR_COMPILING = ["additional_compiler_inputs", "data", "dynamic_deps", "hdrs", "implementation_deps", "textual_hdrs"]

def _cuda_label(label):
    return str(cuda_label(label))

def _if_cuda(label):
    return select({_cuda_label("//:is_cuda_enabled"): [label], "//conditions:default": []})

def _normalise(attributes):
    attributes = given(attributes)
    archs = attributes.get("archs")
    if type(archs) == "string":
        attributes["archs"] = [archs] if archs.strip() else []
    return attributes

def _coverage(cc_rule, attributes):
    """Says which target lists the sources for coverage. Only a cc_library can list files that it does not compile."""
    if cc_rule == cc_test:
        return select({str(Label("//cuda/private:instruments_tests")): "by_helper", "//conditions:default": "none"})
    moves_headers = any(pick(attributes, ["include_prefix", "strip_include_prefix"]).values())
    return "by_owner" if cc_rule == cc_library and attributes.get("srcs") and not moves_headers else "by_helper"

def _measured_sources(name, attributes):
    """Returns a target that has the sources in a coverage build, and otherwise nothing."""
    native.filegroup(
        name = name + "__measured",
        srcs = [":" + name + HELPER_SUFFIX],
        output_group = "measured_sources",
        **omit(for_helper(attributes), ["exec_compatible_with", "exec_properties", "toolchains"])
    )
    return [":" + name + "__measured"]

def _flags_while_cuda_is_off(attributes):
    """A C++ rule expands its flags even if it compiles nothing, and cannot locate the sources that the helper has."""
    return {
        name: select({_cuda_label("//:is_cuda_enabled"): [], "//conditions:default": flags})
        for name, flags in pick(attributes, ["conlyopts", "copts", "cxxopts", "local_defines"]).items()
        if type(flags) == "list"
    }

def _declare(cc_rule, name, purpose, attributes):
    helper = name + HELPER_SUFFIX
    kept_srcs, srcs = split_by_name(attributes.get("srcs", []), [CC_HEADER, PREBUILT])
    deps = attributes.get("deps", [])
    usual_runtime = "//device:runtime" if purpose == "library" else "//device:link_runtime"
    runtime = _if_cuda(attributes.pop("_implicit_runtime", None) or _cuda_label(usual_runtime))
    coverage = _coverage(cc_rule, attributes)
    shared = dict(pick(attributes, _CUDA_ONLY + _FOR_COMPILING), **for_device_link(attributes, cc_rule == cc_test))
    cuda_objects(
        name = helper,
        owner = name,
        purpose = purpose,
        srcs = srcs,
        kept_srcs = kept_srcs,
        deps = deps + runtime,
        coverage = coverage,
        flags_library = ":" + name + FLAGS_SUFFIX,
        **dict(for_helper(attributes), **shared)
    )

    # It comes second, because --compile_one_dependency builds the first rule that lists a source.
    declare_flags_library(name, deps + runtime, attributes, is_program = purpose == "program")
    if located(attributes, EXPANDED_FLAGS, srcs, kept_srcs):
        attributes.update(_flags_while_cuda_is_off(attributes))
    attributes = with_locations(attributes, srcs + (deps if attributes.get("runtime") else []), kept_srcs)
    if coverage == "by_owner":
        attributes["hdrs"] = attributes.get("hdrs", []) + _measured_sources(name, attributes)
    attributes = dict(
        omit(attributes, _CUDA_ONLY + ([] if purpose == "library" else ["hdrs"])),
        srcs = [":" + helper] + kept_srcs,
        # The host compiler cannot parse a header that has kernels, so the helper does it.
        features = attributes.get("features", []) + ["-parse_headers"],
    )
    cc_rule(name = name, **with_runtime(name, attributes, _cuda_label, first = [":" + helper], last = runtime))

def cuda_library(name, **attributes):
    """A cc_library whose C++ sources are CUDA.

    Args:
      name: As for cc_library.
      **attributes: Those of cc_library, and:
        archs: The architectures of this target, in place of the build's.
        rdc: Lets device code call, and be called from, other sources and libraries.
        runtime: "shared" or "static": the CUDA runtime of this target and its deps, in place of the build's.
    """
    attributes = _normalise(attributes)
    if "device_linkopts" in attributes:
        fail("A cuda_library has no device link.\n  Fix: Move device_linkopts to the program or the cuda_device_link.")
    attributes["linkstatic"] = library_linkstatic(attributes)
    _declare(cc_library, name, "library", attributes)

def cuda_binary(name, **attributes):
    """A cc_binary whose C++ sources are CUDA, and which links the device code of all that it depends on.

    Args:
      name: As for cc_binary.
      **attributes: Those of cc_binary, `hdrs`, `archs`, `rdc` and `runtime` as for cuda_library, and:
        device_linkopts: Flags of the device link.
    """
    _declare(cc_binary, name, "program", _normalise(attributes))

def cuda_test(name, **attributes):
    """A cc_test that is to it as cuda_binary is to cc_binary.

    Args:
      name: As for cc_test.
      **attributes: Those of cc_test, those that cuda_binary adds, and:
        gpus: The number of GPUs that it waits for. On a machine with no GPU, it is skipped.
        gpu_memory: What it needs on each, such as "30GB" or "40%". The default is all.
    """
    attributes = dict({"testonly": True}, **_normalise(attributes))
    if attributes.get("gpus") or attributes.get("gpu_memory"):
        declare_gpu_test(name, cuda_binary, attributes)
    else:
        _declare(cc_test, name, "program", omit(attributes, ["gpus", "gpu_memory"]))

def cuda_device_link(name, deps, device_linkopts = None, **attributes):
    """A cc_library that links the relocatable device code of its dependencies, for consumers that are not ours.

    Args:
      name: As for cc_library.
      deps: Libraries, whose device code may call each other's.
      device_linkopts: Flags of the device link.
      **attributes: Those that all rules have, `linkopts` and `runtime`.
    """
    refused = pick(given(attributes), ["archs", "copts", "hdrs", "rdc", "srcs"])
    if refused:
        fail("cuda_device_link compiles nothing, so it has no {}.\n".format(" or ".join(refused.keys())) +
             "  Fix: Set that on the libraries in its deps.")

    # Nothing refers to its object, and that object refers to every other that has relocatable code.
    linking = dict(alwayslink = True, linkstatic = True, deps = deps, device_linkopts = device_linkopts)
    _declare(cc_library, name, "device_link", _normalise(dict(attributes, **linking)))

def cuda_device_code(name, **attributes):
    """Compiles one source to NAME.ptx, NAME.cubin, NAME.fatbin or NAME.optixir, for the driver API or OptiX.

    Args:
      name: The target, and the start of the file's name.
      **attributes: `archs`, those of cc_library that say how to compile, and:
        src: The source. It may be in `srcs` instead, among its headers.
        format: "ptx", which is the default, "cubin", "fatbin" or "optixir".
    """
    attributes = _normalise(attributes)
    deps = attributes.get("deps", []) + _if_cuda(_cuda_label("//device:runtime"))
    of_rule = dict(omit(attributes, FLAG_ATTRIBUTES), deps = deps, flags_library = ":" + name + FLAGS_SUFFIX)
    _device_code_rule(name = name, **of_rule)
    declare_flags_library(name, deps, attributes)
