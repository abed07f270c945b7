"""Turns device code into a C++ library that has its bytes."""

load("@cuda_configure_support//:cc.bzl", "cc_library")
load("//cuda/private/actions:tools.bzl", "find_cuda")
load("//cuda/private/util:attributes.bzl", "for_helper", "given")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(":cpp_names.bzl", "identifier_for", "why_no_identifier")

_HEADER = """// The bytes of {file}. A zero follows them, which the size does not count, so PTX is a C string.
#pragma once

#include <cstddef>

{open}extern const unsigned char {symbol}[];
extern const ::std::size_t {symbol}_size;
{close}"""

_SOURCE = """#include "{header}"

{open}alignas(16) const unsigned char {symbol}[] = {{
#include "{items}"
    0}};
const ::std::size_t {symbol}_size = sizeof {symbol} - 1;
{close}"""

_BAD_SYMBOL = """

error[bad-attribute]: cuda_embed {label}: the symbol {symbol} is no name in C++, since {reason}.
  Fix: Set symbol to one such as "kernels::saxpy_ptx". Its default is the target's name.
"""

_SOURCES_SUFFIX = "__sources"

def _sources_impl(ctx):
    label = str(ctx.label).removesuffix(_SOURCES_SUFFIX)
    names = [name.strip() for name in ctx.attr.symbol.strip().removeprefix("::").split("::")]
    for reason in [why_no_identifier(name) for name in names]:
        if reason:
            fail(_BAD_SYMBOL.format(label = label.lstrip("@"), reason = reason, symbol = repr(ctx.attr.symbol)))

    # Given two arrays of one name, a linker would silently take the first. So the target's label is part of the name.
    scopes = ["namespace " + name for name in names[:-1]] + ["inline namespace " + identifier_for("cuda_embed", label)]
    words = dict(
        close = "}\n" * len(scopes),
        file = ctx.file.src.basename,
        header = ctx.outputs.header.basename,
        items = ctx.outputs.items.basename,
        open = "".join([scope + " {\n" for scope in scopes]),
        symbol = names[-1],
    )
    ctx.actions.write(ctx.outputs.header, _HEADER.format(**words))
    ctx.actions.write(ctx.outputs.source, _SOURCE.format(**words))
    arguments = ctx.actions.args().add("--input", ctx.file.src).add("--output", ctx.outputs.items)
    ctx.actions.run(
        executable = find_cuda(ctx).internal.cudacc,
        arguments = ["embed", arguments],
        inputs = [ctx.file.src],
        outputs = [ctx.outputs.items],
        mnemonic = "CudaEmbed",
        progress_message = "Embedding " + ctx.file.src.short_path,
        toolchain = CUDA_TOOLCHAIN_TYPE,
    )

_sources = rule(
    implementation = _sources_impl,
    attrs = {
        "header": attr.output(),
        "items": attr.output(),
        "source": attr.output(),
        "src": attr.label(allow_single_file = True, mandatory = True),
        "symbol": attr.string(),
    },
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)

def cuda_embed(name, src, symbol = None, **attributes):
    """A cc_library whose header, NAME.h, declares the bytes of a file.

    Args:
      name: As for cc_library.
      src: The file, such as a cuda_device_code.
      symbol: The array's name, with any namespaces. The default is the target's. SYMBOL_size is its size.
      **attributes: Those of cc_library.
    """
    attributes = given(attributes)
    _sources(
        name = name + _SOURCES_SUFFIX,
        src = src,
        symbol = symbol or name,
        header = name + ".h",
        items = name + ".bytes.inc",
        source = name + ".bytes.cc",
        **for_helper(attributes)
    )
    cc_library(name = name, srcs = [name + ".bytes.cc", name + ".bytes.inc"], hdrs = [name + ".h"], **attributes)
