"""Everything that the rules and macros of compat/rules_cuda may load from cuda/private.

That module's extension and WORKSPACE macros load repo/for_rules_cuda.bzl instead. They run before
@cuda_configure_support exists, and the files below need it.
"""

load(
    "//cuda/private/actions:nvcc_defaults.bzl",
    _NVCC_DEFAULTS = "NVCC_DEFAULTS",
    _nvcc_defaults_off = "nvcc_defaults_off",
)
load("//cuda/private/actions:tools.bzl", _find_cuda = "find_cuda", _wants_feature = "wants_feature")
load("//cuda/private/rules:device_link.bzl", _may_have_device_code = "may_have_device_code")
load("//cuda/private/rules:objects.bzl", _HELPER_SUFFIX = "HELPER_SUFFIX", _object_stems = "object_stems")
load("//cuda/private/rules:versions.bzl", _at_least = "at_least")
load("//cuda/private/util:attributes.bzl", _omit = "omit", _pick = "pick", _without_unset = "without_unset")
load(
    "//cuda/private/util:sources.bzl",
    _CC_HEADER = "CC_HEADER",
    _CC_SOURCE = "CC_SOURCE",
    _CUDA_HEADER = "CUDA_HEADER",
    _CUDA_SOURCE = "CUDA_SOURCE",
    _sort_files = "sort_files",
)

CC_HEADER = _CC_HEADER
CC_SOURCE = _CC_SOURCE
CUDA_HEADER = _CUDA_HEADER
CUDA_SOURCE = _CUDA_SOURCE
HELPER_SUFFIX = _HELPER_SUFFIX
NVCC_DEFAULTS = _NVCC_DEFAULTS
at_least = _at_least
find_cuda = _find_cuda
without_unset = _without_unset
may_have_device_code = _may_have_device_code
nvcc_defaults_off = _nvcc_defaults_off
object_stems = _object_stems
omit = _omit
pick = _pick
sort_files = _sort_files
wants_feature = _wants_feature
