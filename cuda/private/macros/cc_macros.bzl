"""The public macros that compile and link: cuda_library, cuda_binary, cuda_test, cuda_device_link, cuda_device_code.

All but the last declare NAME as a real C++ rule, so that other rules and aspects treat it as one. Two private targets
do the CUDA part: NAME__flags (flags_library.bzl) supplies command lines, and NAME__cuda (rules/objects.bzl) runs them.
"""

load("@cuda_configure_default//:labels.bzl", "cuda_label")
load("@cuda_configure_support//:cc.bzl", "cc_binary", "cc_library", "cc_test")
load("//cuda/private/rules:device_code.bzl", _device_code_rule = "cuda_device_code")
load("//cuda/private/rules:objects.bzl", "HELPER_SUFFIX", "cuda_objects")
load("//cuda/private/util:attributes.bzl", "for_helper", "omit", "pick", "without_unset")
load("//cuda/private/util:sources.bzl", "CC_HEADER", "PREBUILT", "has_kind")
load(":flags_library.bzl", "EXPANDED_FLAGS", "FLAGS_SUFFIX", "FLAG_ATTRIBUTES", "declare_flags_library")
load(":gpu_test.bzl", "declare_gpu_test")
load(":locations.bzl", "labels_in_locations", "with_locations")
load(":runtime.bzl", "for_device_link", "library_linkstatic", "with_runtime")

# Attributes that go to NAME__cuda and not to the C++ rule.
_CUDA_ONLY = ["archs", "device_linkopts", "rdc"]

# Attributes that go to both.
_FOR_COMPILING = ["additional_compiler_inputs", "data", "dynamic_deps", "hdrs", "implementation_deps", "textual_hdrs"]

def _cuda_label(label):
    return str(cuda_label(label))

def _if_cuda(label):
    return select({_cuda_label("//:is_cuda_enabled"): [label], "//conditions:default": []})

def _normalise(kwargs, **named):
    attributes = without_unset(dict(kwargs, **named))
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

def _covered_sources(name, attributes):
    """Declares a filegroup that has the sources in a coverage build and is otherwise empty. Returns its label."""
    native.filegroup(
        name = name + "__covered",
        srcs = [":" + name + HELPER_SUFFIX],
        output_group = "covered_sources",
        **omit(for_helper(attributes), ["exec_compatible_with", "exec_properties", "toolchains"])
    )
    return [":" + name + "__covered"]

def _flags_while_cuda_is_off(attributes):
    """Drops the flags while CUDA is on. The C++ rule would fail on a $(location) of a source that NAME__cuda has."""
    return {
        name: select({_cuda_label("//:is_cuda_enabled"): [], "//conditions:default": flags})
        for name, flags in pick(attributes, ["conlyopts", "copts", "cxxopts", "local_defines"]).items()
        if type(flags) == "list"
    }

def _split_srcs(srcs):
    """Returns the headers and libraries that the C++ rule can list itself, and the rest. A select() is not split."""
    if type(srcs) == "select":
        return [], srcs
    kept = {src: True for src in srcs if has_kind(str(src), [CC_HEADER, PREBUILT])}
    return kept.keys(), [src for src in srcs if src not in kept]

def _declare(cc_rule, name, purpose, attributes):
    """Declares NAME as a `cc_rule`, and its helper targets. `purpose` is "library", "program" or "device_link"."""
    helper = name + HELPER_SUFFIX
    kept_srcs, srcs = _split_srcs(attributes.get("srcs", []))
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

    # The flags library is declared second, because --compile_one_dependency builds the first rule that lists a source.
    declare_flags_library(name, deps + runtime, attributes, is_program = purpose == "program")
    if labels_in_locations(attributes, EXPANDED_FLAGS, srcs, kept_srcs):
        attributes.update(_flags_while_cuda_is_off(attributes))
    attributes = with_locations(attributes, srcs + (deps if attributes.get("runtime") else []), kept_srcs)
    if coverage == "by_owner":
        attributes["hdrs"] = attributes.get("hdrs", []) + _covered_sources(name, attributes)
    attributes = dict(
        omit(attributes, _CUDA_ONLY + ([] if purpose == "library" else ["hdrs"])),
        srcs = [":" + helper] + kept_srcs,
        # The host compiler cannot parse a header that has kernels, so NAME__cuda checks the headers.
        features = attributes.get("features", []) + ["-parse_headers"],
    )
    cc_rule(name = name, **with_runtime(name, attributes, _cuda_label, first = [":" + helper], last = runtime))

def cuda_library(name, srcs = None, archs = None, rdc = None, runtime = None, **kwargs):
    """Builds a cc_library whose C++ sources are compiled as CUDA.

    Args:
      name: The name of the library.
      srcs: A list of labels. Files that end in .cu or in a C++ extension are compiled as CUDA, and C and assembly by
        the C++ toolchain. Headers, objects and libraries are as in cc_library, and .cuh is a header. By default empty.
      archs: The GPU architectures to compile for, such as ["sm_80", "compute_90"]. Defaults to the build's.
      rdc: If True, compiles relocatable device code, which can call and be called from other sources. The library is
        then static, and needs a cuda_binary, cuda_test or cuda_device_link above it. Defaults to False.
      runtime: Which CUDA runtime this target and its dependencies link: "shared" or "static". Defaults to the build's.
      **kwargs: The other attributes of cc_library.
    """
    attributes = _normalise(kwargs, srcs = srcs, archs = archs, rdc = rdc, runtime = runtime)
    if "device_linkopts" in attributes:
        fail("A cuda_library has no device link.\n  Fix: Move device_linkopts to the program or the cuda_device_link.")
    attributes["linkstatic"] = library_linkstatic(attributes)
    _declare(cc_library, name, "library", attributes)

def cuda_binary(name, hdrs = None, archs = None, rdc = None, runtime = None, device_linkopts = None, **kwargs):
    """Builds a cc_binary whose C++ sources are compiled as CUDA, and links the device code of all its dependencies.

    Args:
      name: The name of the program.
      hdrs: A list of labels of headers, with any extension, that the sources may include. By default empty.
      archs: As for cuda_library.
      rdc: If True, the device code of `srcs` can call and be called from other sources. Defaults to False.
      runtime: As for cuda_library.
      device_linkopts: A list of nvcc's flags for the device link, such as ["-Xnvlink", "-v"]. Make variables and
        $(location) are expanded. By default empty.
      **kwargs: The other attributes of cc_binary. `srcs` is as for cuda_library.
    """
    own = dict(hdrs = hdrs, archs = archs, rdc = rdc, runtime = runtime, device_linkopts = device_linkopts)
    _declare(cc_binary, name, "program", _normalise(kwargs, **own))

def cuda_test(name, gpus = None, gpu_memory = None, **kwargs):
    """Builds a test whose C++ sources are compiled as CUDA. With `gpus` or `gpu_memory`, it is skipped without a GPU.

    Args:
      name: The name of the test. If the test needs GPUs, NAME_binary is its program, which builds on any machine.
      gpus: The number of GPUs to reserve: an integer from 1 to 72, without select(). Defaults to 1 if `gpu_memory` is
        set. If neither is set, or this is 0, the test reserves nothing and is never skipped.
      gpu_memory: Memory to reserve on each GPU, such as "30GB" or "40%". If unset, the test reserves whole GPUs.
      **kwargs: The attributes of cuda_binary and of cc_test.
    """
    attributes = dict({"testonly": True}, **_normalise(kwargs, gpus = gpus, gpu_memory = gpu_memory))
    if gpus or gpu_memory:
        declare_gpu_test(name, cuda_binary, attributes)
    else:
        _declare(cc_test, name, "program", omit(attributes, ["gpus", "gpu_memory"]))

def cuda_device_link(name, deps, device_linkopts = None, runtime = None, **kwargs):
    """Builds a cc_library that links the relocatable device code of `deps`, for cc_binary and other non-CUDA rules.

    Args:
      name: The name of the library.
      deps: A list of labels of libraries. Their device code may call each other's. Required.
      device_linkopts: As for cuda_binary.
      runtime: As for cuda_library.
      **kwargs: `linkopts`, and the attributes that all rules have.
    """
    refused = pick(without_unset(kwargs), ["archs", "copts", "hdrs", "rdc", "srcs"])
    if refused:
        fail("cuda_device_link compiles nothing, so it has no {}.\n".format(" or ".join(refused.keys())) +
             "  Fix: Set that on the libraries in its deps.")

    # It is always linked, because no other object refers to the device link's object.
    own = dict(alwayslink = True, linkstatic = True, deps = deps, device_linkopts = device_linkopts, runtime = runtime)
    _declare(cc_library, name, "device_link", _normalise(kwargs, **own))

def cuda_device_code(name, src = None, format = None, archs = None, **kwargs):
    """Compiles the device code of one source to the file NAME.FORMAT, for the driver API or OptiX.

    Args:
      name: The name of the target.
      src: The label of the source. If unset, `srcs` must have exactly one source, beside any headers.
      format: "ptx", "cubin", "fatbin" or "optixir". Defaults to "ptx".
      archs: As for cuda_library. PTX and OptiX IR are made for the oldest one, and a cubin needs exactly one.
      **kwargs: The attributes of cc_library that say how to compile, such as `copts`, `defines`, `deps` and `hdrs`.
    """
    attributes = _normalise(kwargs, src = src, format = format, archs = archs)
    deps = attributes.get("deps", []) + _if_cuda(_cuda_label("//device:runtime"))
    of_rule = dict(omit(attributes, FLAG_ATTRIBUTES), deps = deps, flags_library = ":" + name + FLAGS_SUFFIX)
    _device_code_rule(name = name, **of_rule)
    declare_flags_library(name, deps, attributes)
