"""The macro cuda_embed."""

load("@cuda_configure_support//:cc.bzl", "cc_library")
load("//cuda/private/rules:embed.bzl", "SOURCES_SUFFIX", "embedded_sources")
load("//cuda/private/util:attributes.bzl", "for_helper", "without_unset")

def cuda_embed(name, src, symbol = None, **kwargs):
    """Builds a cc_library that holds the bytes of a file. Its header, NAME.h, declares SYMBOL and SYMBOL_size.

    Args:
      name: The name of the library.
      src: The label of one file, such as a cuda_device_code target. Required.
      symbol: The C++ name of the array, with any namespaces, such as "filters::kBlur". Defaults to the target's name.
      **kwargs: The other attributes of cc_library, except `srcs` and `hdrs`.
    """
    attributes = without_unset(kwargs)
    files = dict(header = name + ".h", items = name + ".bytes.inc", source = name + ".bytes.cc")
    of_helper = dict(for_helper(attributes), **files)
    embedded_sources(name = name + SOURCES_SUFFIX, src = src, symbol = symbol or name, **of_helper)
    cc_library(name = name, srcs = [files["source"], files["items"]], hdrs = [files["header"]], **attributes)
