"""TensorFlow's macros for code that uses CUDA, bound to this repository. docs/reference.md lists them."""

load(
    "%{cuda_configure}//cuda/private/rules:flags.bzl",
    "ml_setting",
    _EnableCudaInfo = "EnableCudaInfo",
    _enable_cuda_flag = "enable_cuda_flag",
)
load("%{cuda_configure}//cuda/private/rules:versions.bzl", "at_least")
load(
    "%{cuda_configure}//cuda/private/tensorflow:copts.bzl",
    "NO_ARCH_COPTS",
    "by_compiler",
    "default_copts",
    "if_hermetic_clang",
)
load(
    "%{cuda_configure}//cuda/private/tensorflow:macros.bzl",
    "declare_binary",
    "declare_cc_test",
    "declare_device_code",
    "declare_library",
    "declare_test",
    _cuda_header_library = "cuda_header_library",
)
load("%{cuda_configure}//cuda/private/util:conditions.bzl", "if_setting")
load("//private:repository.bzl", "REPOSITORY")
load("//private:toolkit.bzl", "TOOLKIT")

EnableCudaInfo = _EnableCudaInfo
enable_cuda_flag = _enable_cuda_flag
cuda_header_library = _cuda_header_library

# These macros follow the build's flags.

def if_cuda(if_true, if_false = []):
    """Returns a select() of if_true when CUDA is switched on, and else of if_false."""
    return if_setting(REPOSITORY, "//:is_cuda_enabled", if_true, if_false)

if_cuda_exec = if_cuda

def if_cuda_clang(if_true, if_false = []):
    """Returns a select() of if_true when CUDA is on and clang compiles device code, and else of if_false."""
    return if_setting(REPOSITORY, "//cuda:using_clang", if_true, if_false)

def if_cuda_clang_opt(if_true, if_false = []):
    """Returns a select() of if_true when clang compiles device code with `-c opt`, and else of if_false."""
    return if_setting(REPOSITORY, "//cuda:using_clang_opt", if_true, if_false)

def cuda_compiler(if_cuda_clang, if_nvcc, neither = []):
    """Returns a select() of the value for the device compiler, or of `neither` when CUDA is off."""
    return by_compiler(REPOSITORY, TOOLKIT, if_cuda_clang, if_nvcc, neither)

def if_static_cuda(if_true, if_false = []):
    """Returns a select() of if_true when the build asks for the static CUDA runtime, and else of if_false."""
    return if_setting(REPOSITORY, "//private:static_runtime", if_true, if_false)

def if_static_cudnn(if_true, if_false = []):
    """Selects if_true when rules_ml_toolchain's flags ask for static cuDNN, and else if_false."""
    return ml_setting(REPOSITORY.ml_toolchain, "is_cudnn_static_linking_enabled", if_true, if_false)

def if_static_nvrtc(if_true, if_false = []):
    """Selects if_true when rules_ml_toolchain's flags ask for static NVRTC, and else if_false."""
    return ml_setting(REPOSITORY.ml_toolchain, "is_nvrtc_static_linking_enabled", if_true, if_false)

def if_cuda_hermetic_clang(if_true, if_false = []):
    """Works like if_cuda_clang if hermetic_repositories is set and the C++ toolchain is kept. Else gives if_false."""
    return if_hermetic_clang(REPOSITORY, TOOLKIT, if_true, if_false)

def requires_cuda():
    """Returns a value for target_compatible_with, so that wildcard builds skip the target while CUDA is off."""
    return if_cuda([], [REPOSITORY.label("@platforms//:incompatible")])

def cuda_default_copts():
    """Returns the copts with which a plain cc_library compiles CUDA under cuda_configure's C++ toolchain."""
    return default_copts(REPOSITORY, TOOLKIT, TOOLKIT.arch_copts)

def cuda_default_copts_without_arch():
    """Returns cuda_default_copts() without the architectures, for a target whose own copts name them."""
    return default_copts(REPOSITORY, TOOLKIT, NO_ARCH_COPTS)

# These macros return plain values, which were fixed when the repository was fetched.

def cuda_is_configured():
    """Returns True if TF_NEED_CUDA, or the attribute `enabled`, is on."""
    return TOOLKIT.is_configured

is_cuda_configured = cuda_is_configured

def if_cuda_is_configured(x, no_cuda = []):
    """Returns x if cuda_is_configured(), and else no_cuda."""
    return x if TOOLKIT.is_configured else no_cuda

def if_cuda_newer_than(wanted_ver, if_true, if_false = []):
    """Returns if_true if the toolkit's release is at least wanted_ver, such as "12_1" or "12.1", and else if_false."""
    return if_version_equal_or_greater_than(TOOLKIT.release, wanted_ver, if_true, if_false)

def if_version_equal_or_greater_than(lib_version, dist_version, if_true, if_false = []):
    """Returns if_true if lib_version is at least dist_version, and else if_false. A version is "12.1" or "12_1"."""
    return if_true if at_least(lib_version, dist_version) else if_false

def cuda_gpu_architectures():
    """Returns the configured architectures, such as ["sm_80", "compute_90"]."""
    return list(TOOLKIT.architectures)

def cuda_extra_copts():
    """Returns the list of --cuda-gpu-arch and --cuda-include-ptx flags for the configured architectures."""
    return list(TOOLKIT.arch_copts[TOOLKIT.default_compiler])

def cuda_path_flags():
    """Returns an empty list, because cudacc passes the toolkit's path to the compiler itself."""
    return []

# These macros declare targets.

def cuda_library(
        name,
        copts = [],
        deps = [],
        defines = [],
        tags = [],
        archs = [],
        rdc = False,
        runtime = None,
        mandatory = False,
        **kwargs):
    """Builds a C++ library whose sources are compiled as CUDA.

    Args:
      name: The target's name.
      copts: A list of flags for the host compiler, nvcc or clang. Each flag goes to the compiler that it is for.
        They follow cuda_default_copts().
      deps: Labels of libraries, as for cc_library. The CUDA runtime is added.
      defines: A list of macros, as for cc_library. Under clang, CLANG_CUDA=1 is added.
      tags: A list of tags. "gpu" is added.
      archs: The GPU architectures to compile for, such as ["sm_80", "compute_90"]. Defaults to the build's.
      rdc: If True, device code can call, and be called from, other sources and libraries. Defaults to False.
      runtime: How the target and its deps link the CUDA runtime: "shared" or "static". Defaults to the build's choice.
      mandatory: If True, as in Apollo, the library is static and libNAME.so is linked from it. Defaults to False.
      **kwargs: Other attributes of cc_library.
    """
    kwargs.update(archs = archs, copts = copts, deps = deps, rdc = rdc, runtime = runtime)
    declare_library(REPOSITORY, TOOLKIT, name, defines, tags, mandatory, **kwargs)

def cuda_binary(name, copts = [], deps = [], archs = [], rdc = False, runtime = None, hdrs = None, **kwargs):
    """Builds a program whose sources are compiled as CUDA.

    Args:
      name: The target's name.
      copts: As for cuda_library.
      deps: As for cuda_library.
      archs: As for cuda_library.
      rdc: As for cuda_library.
      runtime: As for cuda_library.
      hdrs: Labels of headers that the sources include. Defaults to none.
      **kwargs: Other attributes of cc_binary.
    """
    kwargs.update(archs = archs, copts = copts, deps = deps, hdrs = hdrs, rdc = rdc, runtime = runtime)
    declare_binary(REPOSITORY, TOOLKIT, name, **kwargs)

def cuda_test(name, copts = [], deps = [], archs = [], rdc = False, runtime = None, hdrs = None, **kwargs):
    """Builds a test whose sources are compiled as CUDA. The parameters are cuda_binary's, and kwargs are cc_test's."""
    kwargs.update(archs = archs, copts = copts, deps = deps, hdrs = hdrs, rdc = rdc, runtime = runtime)
    declare_test(REPOSITORY, TOOLKIT, name, **kwargs)

def cuda_device_code(name, src, copts = [], deps = [], archs = [], format = None, **kwargs):
    """Compiles one CUDA source to a file that the driver API loads.

    Args:
      name: The target's name. The output is NAME.FORMAT.
      src: The label of the source.
      copts: As for cuda_library.
      deps: As for cuda_library.
      archs: As for cuda_library. PTX is for the oldest architecture, and a cubin needs exactly one.
      format: "ptx", "cubin" or "fatbin". Defaults to "ptx".
      **kwargs: `hdrs` and `defines`, as for cc_library, and the attributes that all rules have.
    """
    kwargs.update(archs = archs, copts = copts, deps = deps, format = format, src = src)
    declare_device_code(REPOSITORY, TOOLKIT, name, **kwargs)

def cuda_cc_test(name, copts = [], **kwargs):
    """Builds a cc_test of plain C++, with -DGOOGLE_CUDA=1 after its copts when CUDA is on. kwargs are cc_test's."""
    declare_cc_test(REPOSITORY, name, copts, **kwargs)
