"""Declares the targets of TensorFlow's macros. The generated //cuda:build_defs.bzl documents their parameters.

With keep_cc_toolchain, each macro calls the macro of the same name behind cuda:defs.bzl. Otherwise it declares a plain
C++ rule, and our C++ toolchain compiles the kernels. `repository` and `toolkit` are the data of a generated
repository, as packages/README.md describes, and `attributes` is a dictionary of the target's attributes.
"""

load("@cuda_configure_support//:cc.bzl", "cc_binary", "cc_library", "cc_test")
load("//cuda/private/crosstool:device_code.bzl", "device_code")
load("//cuda/private/macros:cc_macros.bzl", "cuda_binary", "cuda_device_code", "cuda_library", "cuda_test")
load("//cuda/private/macros:runtime.bzl", "with_runtime")
load("//cuda/private/util:attributes.bzl", "omit")
load("//cuda/private/util:conditions.bzl", "if_setting")
load(":copts.bzl", "archs_copts", "copts_for_kept_toolchain", "default_copts", "if_cuda")
load(":headers.bzl", "with_headers")

def _has_feature(attributes, feature):
    features = attributes.get("features")
    return type(features) == "list" and feature in features

def _for_kept_toolchain(repository, attributes):
    """Returns the attributes for a macro of cuda:defs.bzl."""
    return dict(
        attributes,
        copts = copts_for_kept_toolchain(repository) + (attributes["copts"] or []),
        # Those macros use the first CUDA repository's compiler. //identity makes them refuse any other repository.
        deps = (attributes["deps"] or []) + [repository.label("//identity")],
    )

def _for_our_toolchain(repository, toolkit, attributes, srcs, hermetic_runtime = None):
    """Returns the attributes that make a C++ rule compile and link kernels."""
    rdc = attributes.get("rdc")
    runtime = [repository.label("//private:rdc_runtime" if rdc else "//private:kernel_runtime")]
    if hermetic_runtime:
        adapter = "//hermetic:for_adapter_with_rdc" if rdc else "//hermetic:for_adapter"
        runtime = [hermetic_runtime, repository.label(adapter)]

    # A .cu file is never plain C++. With CUDA off its target keeps the runtime, which explains how to switch CUDA on.
    has_cu_file = type(srcs) == "list" and any([str(src).endswith(".cu") for src in srcs])
    own_copts = if_cuda(repository, archs_copts(repository, attributes["archs"]) + (["-fgpu-rdc"] if rdc else []))
    result = dict(
        omit(attributes, ["archs", "rdc"]),
        copts = default_copts(repository, toolkit, toolkit.arch_copts) + own_copts + (attributes["copts"] or []),
        deps = (attributes["deps"] or []) + (runtime if has_cu_file else if_cuda(repository, runtime)),
    )

    # A C++ toolchain cannot see that a target turns off a feature which is off by default, so turn off one that is on.
    if _has_feature(attributes, "-cuda_relaxed_constexpr"):
        result["features"] = attributes["features"] + ["-nvcc_relaxed_constexpr"]
    return result

def _declare(repository, toolkit, cc_rule, cuda_macro, name, attributes, hermetic_runtime = None):
    if repository.keep_cc_toolchain:
        runtime = {"_implicit_runtime": hermetic_runtime} if hermetic_runtime else {}
        cuda_macro(name = name, **dict(_for_kept_toolchain(repository, attributes), **runtime))
        return
    attributes = _for_our_toolchain(repository, toolkit, attributes, attributes.get("srcs"), hermetic_runtime)
    attributes = with_headers(name, attributes, rule_has_hdrs = cc_rule == cc_library)
    cc_rule(name = name, **with_runtime(name, attributes, repository.label))

def _declare_shared_library(name, tags, testonly):
    """Declares the libNAME.so that Apollo's cuda_library has with `mandatory = True`."""
    cc_binary(
        name = "lib{}.so".format(name),
        linkshared = True,
        tags = tags + ["export_library", name],
        testonly = testonly,
        visibility = ["//visibility:public"],
        deps = [":" + name],
    )

# buildifier: disable=function-docstring
def declare_library(repository, toolkit, name, defines, tags, mandatory, **attributes):
    tags = tags or []
    attributes["rdc"] = attributes["rdc"] or _has_feature(attributes, "cuda_device_lto")
    attributes["defines"] = (defines or []) + if_setting(repository, "//cuda:using_clang", ["CLANG_CUDA=1"], [])
    attributes["tags"] = tags + ([] if "gpu" in tags else ["gpu"])
    if mandatory:
        _declare_shared_library(name, tags, attributes.get("testonly"))
        attributes["alwayslink"] = True  # Or the shared library would be empty.
    if attributes["rdc"] or mandatory:
        # Device code cannot be linked across shared libraries, which cc_test would otherwise make.
        attributes["linkstatic"] = True
    hermetic_runtime = repository.label("//hermetic:kernel_runtime") if repository.hermetic_repositories else None
    _declare(repository, toolkit, cc_library, cuda_library, name, attributes, hermetic_runtime)

def declare_binary(repository, toolkit, name, **attributes):
    _declare(repository, toolkit, cc_binary, cuda_binary, name, attributes)

def declare_test(repository, toolkit, name, **attributes):
    _declare(repository, toolkit, cc_test, cuda_test, name, dict({"testonly": True}, **attributes))

def declare_device_code(repository, toolkit, name, **attributes):
    if repository.keep_cc_toolchain:
        cuda_device_code(name = name, **_for_kept_toolchain(repository, attributes))
    else:
        device_code(name = name, **_for_our_toolchain(repository, toolkit, attributes, srcs = [".cu"]))

def declare_cc_test(repository, name, copts, **attributes):
    cc_test(name = name, copts = copts + if_cuda(repository, ["-DGOOGLE_CUDA=1"]), **attributes)

def cuda_header_library(name, hdrs, include_prefix = None, strip_include_prefix = None, deps = [], **kwargs):
    """Declares headers that can be included both under a prefix and, through `includes`, as system headers.

    Args:
      name: The target's name.
      hdrs: Labels of the headers.
      include_prefix: A directory to put before the headers' paths, as for cc_library. By default there is none.
      strip_include_prefix: A directory to remove from the headers' paths, as for cc_library. By default there is none.
      deps: Labels of the libraries that the headers need. Defaults to none.
      **kwargs: Other attributes of cc_library.
    """
    prefixed = name + "_virtual"
    cc_library(
        name = prefixed,
        hdrs = hdrs,
        include_prefix = include_prefix,
        strip_include_prefix = strip_include_prefix,
        deps = deps,
        visibility = ["//visibility:private"],
    )
    cc_library(name = name, textual_hdrs = hdrs, deps = deps + [":" + prefixed], **kwargs)
