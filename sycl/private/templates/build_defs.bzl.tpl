"""TensorFlow's macros for code that uses SYCL, bound to this repository. docs/sycl.md lists them."""

load("%{cuda_configure}//sycl/private:macros.bzl", "declare_library", "default_copts", _if_sycl = "if_sycl")
load("//private:repository.bzl", "REPOSITORY")

def if_sycl(if_true, if_false = []):
    """Returns a select() of if_true when the build has --define=using_sycl=true, and else of if_false."""
    return _if_sycl(REPOSITORY, if_true, if_false)

def if_sycl_is_configured(x, no_sycl = []):
    """Returns x if TF_NEED_SYCL, or the attribute `enabled`, was on when the repository was fetched. Else no_sycl."""
    return x if %{sycl_is_configured} else no_sycl

def sycl_build_is_configured():
    """Returns True if a SYCL compiler was found when the repository was fetched."""
    return %{sycl_build_is_configured}

def if_sycl_build_is_configured(x, y = []):
    """Returns x if sycl_build_is_configured(), and else y."""
    return x if sycl_build_is_configured() else y

def sycl_default_copts():
    """Returns the copts that compile every C++ source of a target as SYCL, in a SYCL build."""
    return default_copts(REPOSITORY)

def sycl_default_linkopts():
    """Returns an empty list, because cudacc adds the flags that a SYCL link needs."""
    return []

def sycl_library(name, copts = [], deps = [], tags = [], **kwargs):
    """Builds a C++ library whose C++ sources are all compiled as SYCL.

    Args:
      name: The target's name.
      copts: A list of compiler flags, which follow sycl_default_copts().
      deps: Labels of libraries, as for cc_library. //sycl is added.
      tags: A list of tags. "gpu" is added.
      **kwargs: Other attributes of cc_library.
    """
    declare_library(REPOSITORY, name, copts, deps, tags, **kwargs)
