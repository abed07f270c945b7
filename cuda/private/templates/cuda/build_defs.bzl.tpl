"""Macros for code that uses CUDA. docs/reference.md describes them."""

load(
    "%{cuda_configure}//cuda:defs.bzl",
    _cuda_binary = "cuda_binary",
    _cuda_device_code = "cuda_device_code",
    _cuda_library = "cuda_library",
    _cuda_test = "cuda_test",
)
load("%{cuda_configure}//cuda/private/macros:runtime.bzl", "with_runtime")
load("%{cuda_configure}//cuda/private/tensorflow:headers.bzl", "with_headers")
load("//private:cc.bzl", "cc_binary", "cc_library", "cc_test")
load("//private:device_code.bzl", "device_code")
load("//private:flags.bzl", "ml_setting", _EnableCudaInfo = "EnableCudaInfo", _enable_cuda_flag = "enable_cuda_flag")
load("//private:versions.bzl", "at_least")

EnableCudaInfo = _EnableCudaInfo
enable_cuda_flag = _enable_cuda_flag

_CONFIGURED = %{cuda_is_configured}
_HERMETIC = %{hermetic_repositories}
_KEEPS_CC_TOOLCHAIN = %{keep_cc_toolchain}

# cudacc ignores this flag. Any other compiler prints it in its error.
_NOTE = [
    "'--cudacc-note=These flags are for the C++ toolchain of cuda_configure, and Bazel chose another. " +
    "To keep yours, use cuda_library, and set keep_cc_toolchain. To use ours, leave that unset, and add " +
    "--extra_toolchains=%{repository}//toolchains:all last.'",
]

def _own(label):
    """Spells a label of this repository so that it holds in any other, whatever this one is called."""
    return str(Label(label))

def _choose(condition, if_true, if_false):
    return select({_own(condition): if_true, "//conditions:default": if_false})

# Chosen by the build's flags.

def if_cuda(if_true, if_false = []):
    return _choose("//:is_cuda_enabled", if_true, if_false)

if_cuda_exec = if_cuda

def if_cuda_clang(if_true, if_false = []):
    return _choose("//cuda:using_clang", if_true, if_false)

def if_cuda_clang_opt(if_true, if_false = []):
    return _choose("//cuda:using_clang_opt", if_true, if_false)

def cuda_compiler(if_cuda_clang, if_nvcc, neither = []):
    if not _CONFIGURED:
        return neither
    return select({
        _own("//cuda:using_clang"): if_cuda_clang,
        _own("//cuda:using_nvcc"): if_nvcc,
        "//conditions:default": neither,
    })

def if_static_cuda(if_true, if_false = []):
    return _choose("//private:static_runtime", if_true, if_false)

def if_static_cudnn(if_true, if_false = []):
    return ml_setting("%{ml_toolchain}", "is_cudnn_static_linking_enabled", if_true, if_false)

def if_static_nvrtc(if_true, if_false = []):
    return ml_setting("%{ml_toolchain}", "is_nvrtc_static_linking_enabled", if_true, if_false)

def if_cuda_hermetic_clang(if_true, if_false = []):
    return if_cuda_clang(if_true, if_false) if _CONFIGURED and %{use_hermetic_cc_toolchain} else if_false

def requires_cuda():
    """For target_compatible_with: wildcard builds skip the target while CUDA is off."""
    return if_cuda([], [_own("@platforms//:incompatible")])

# Chosen when the repository was configured.

def cuda_is_configured():
    return _CONFIGURED

is_cuda_configured = cuda_is_configured

def if_cuda_is_configured(x, no_cuda = []):
    return x if _CONFIGURED else no_cuda

def if_cuda_newer_than(wanted_ver, if_true, if_false = []):
    return if_version_equal_or_greater_than("%{cuda_release}", wanted_ver, if_true, if_false)

def if_version_equal_or_greater_than(lib_version, dist_version, if_true, if_false = []):
    return if_true if at_least(lib_version, dist_version) else if_false

def cuda_gpu_architectures():
    return %{cuda_gpu_architectures}

# Flags.

def cuda_path_flags():
    return []

def cuda_extra_copts():
    return %{cuda_extra_copts}

def _default_copts(clang_archs, nvcc_archs):
    note = _choose("//device:under_foreign_toolchain", _NOTE, [])
    return note + if_cuda(["-x", "cuda", "-DGOOGLE_CUDA=1"]) + if_cuda_clang_opt(["-O3"]) + cuda_compiler(
        if_cuda_clang = clang_archs + ["-Xcuda-fatbinary", "--compress-all"],
        if_nvcc = nvcc_archs + ["-Xcuda-fatbinary=--compress-all", "-nvcc_options=expt-relaxed-constexpr"],
    )

def cuda_default_copts():
    return _default_copts(%{clang_arch_copts}, %{nvcc_arch_copts})

def cuda_default_copts_without_arch():
    return _default_copts(["--no-cuda-include-ptx=all"], [])

def _archs_copts(archs):
    if type(archs) == "select":
        fail("archs cannot be a select(). Use --%{repository}//:archs to vary the architectures by build.")
    text = archs if type(archs) == "string" else ",".join(archs or [])

    # Bazel splits copts as a shell would, and expands $.
    return ["'--cudacc-archs={}'".format(text.replace("'", " ").replace("$", "$$"))] if text.strip() else []

def _for_kernels(copts, deps, archs, rdc, srcs, implicit_runtime = None):
    """Returns the attributes that make a C++ rule compile and link kernels."""
    runtime = [_own("//private:rdc_runtime" if rdc else "//private:kernel_runtime")]
    if implicit_runtime:
        runtime = [implicit_runtime, _own("//hermetic:for_adapter_with_rdc" if rdc else "//hermetic:for_adapter")]

    # A .cu file is never plain C++, so without CUDA its target explains what to do.
    only_cuda = type(srcs) == "list" and any([str(src).endswith(".cu") for src in srcs])
    return {
        "copts": cuda_default_copts() + if_cuda(_archs_copts(archs) + (["-fgpu-rdc"] if rdc else [])) + (copts or []),
        "deps": (deps or []) + (runtime if only_cuda else if_cuda(runtime)),
    }

def _forward(macro, name, copts, deps, **kwargs):
    """Declares a target with a macro of cuda:defs.bzl, and with TensorFlow's flags."""
    flags = if_cuda(["--cudacc-like-tensorflow", "-DGOOGLE_CUDA=1", "-Xcuda-fatbinary=--compress-all"])
    deps = (deps or []) + [_own("//identity")]  # The macro's compiler may be that of another repository.
    macro(name = name, copts = flags + if_cuda_clang_opt(["-O3"]) + (copts or []), deps = deps, **kwargs)

def _with_crosstool_features(attributes):
    """A C++ toolchain cannot tell that a target turns off a feature which is off by default."""
    features = attributes.get("features")
    if type(features) == "list" and "-cuda_relaxed_constexpr" in features:
        return dict(attributes, features = features + ["-nvcc_relaxed_constexpr"])
    return attributes

def _declare(cc_rule, macro, name, copts, deps, archs, rdc, kwargs):
    if _KEEPS_CC_TOOLCHAIN:
        _forward(macro, name, copts, deps = deps, archs = archs, rdc = rdc, **kwargs)
        return
    implicit_runtime = kwargs.pop("_implicit_runtime", None)
    attributes = dict(kwargs, **_for_kernels(copts, deps, archs, rdc, kwargs.get("srcs"), implicit_runtime))
    attributes = with_headers(name, _with_crosstool_features(attributes), rule_has_hdrs = cc_rule == cc_library)
    cc_rule(name = name, **with_runtime(name, attributes, _own))

def _declare_exported(name, tags, testonly):
    cc_binary(
        name = "lib{}.so".format(name),
        linkshared = True,
        tags = tags + ["export_library", name],
        testonly = testonly,
        visibility = ["//visibility:public"],
        deps = [":" + name],
    )

# Rules.

def cuda_library(name, copts = [], deps = [], defines = [], tags = [], archs = [], rdc = False, **kwargs):
    """A cc_library whose sources are CUDA.

    Args:
      name: As for cc_library.
      copts: Flags for the host compiler, nvcc or clang. Each reaches the one that it is for.
      deps: As for cc_library. The CUDA runtime is added.
      defines: As for cc_library.
      tags: As for cc_library. "gpu" is added.
      archs: The architectures of this target, in place of the configured ones.
      rdc: Lets device code call, and be called from, other sources and libraries.
      **kwargs: As for cc_library, and `runtime`, which is "shared" or "static". With Apollo's `mandatory = True`
        it is static, and libNAME.so is made of it.
    """
    rdc = rdc or type(kwargs.get("features")) == "list" and "cuda_device_lto" in kwargs["features"]
    is_mandatory = kwargs.pop("mandatory", False)
    if is_mandatory:
        _declare_exported(name, tags or [], kwargs.get("testonly"))
        kwargs["alwayslink"] = True  # Or the shared library would be empty.
    if _HERMETIC:
        kwargs["_implicit_runtime"] = _own("//hermetic:kernel_runtime")
    if rdc or is_mandatory:
        # Device code cannot be linked across shared libraries, which cc_test would otherwise make.
        kwargs["linkstatic"] = True
    kwargs["defines"] = (defines or []) + if_cuda_clang(["CLANG_CUDA=1"])
    kwargs["tags"] = (tags or []) + ([] if "gpu" in (tags or []) else ["gpu"])
    _declare(cc_library, _cuda_library, name, copts, deps, archs, rdc, kwargs)

def cuda_binary(name, copts = [], deps = [], archs = [], rdc = False, **kwargs):
    """A cc_binary whose sources are CUDA. The attributes are those of cuda_library."""
    _declare(cc_binary, _cuda_binary, name, copts, deps, archs, rdc, kwargs)

def cuda_test(name, copts = [], deps = [], archs = [], rdc = False, **kwargs):
    """A cc_test whose sources are CUDA. The attributes are those of cuda_library."""
    _declare(cc_test, _cuda_test, name, copts, deps, archs, rdc, dict({"testonly": True}, **kwargs))

def cuda_device_code(name, src, copts = [], deps = [], archs = [], **kwargs):
    """Compiles one source to NAME.ptx, NAME.cubin or NAME.fatbin, by `format`."""
    if _KEEPS_CC_TOOLCHAIN:
        _forward(_cuda_device_code, name, copts, src = src, deps = deps, archs = archs, **kwargs)
    else:
        attributes = dict(kwargs, **_for_kernels(copts, deps, archs, False, [".cu"]))
        device_code(name = name, src = src, **_with_crosstool_features(attributes))

def cuda_cc_test(name, copts = [], **kwargs):
    """A cc_test of plain C++ that sees GOOGLE_CUDA when CUDA is on."""
    cc_test(name = name, copts = copts + if_cuda(["-DGOOGLE_CUDA=1"]), **kwargs)

def cuda_header_library(name, hdrs, include_prefix = None, strip_include_prefix = None, deps = [], **kwargs):
    """Headers that can be included both under a prefix and, through `includes`, as system headers."""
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
