"""The rule behind cuda_embed, which writes a C++ header and source that hold the bytes of a file."""

load("//cuda/private/actions:ship.bzl", "embed")
load("//cuda/private/util:cpp_names.bzl", "identifier_for", "identifier_problem")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")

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

error[bad-attribute]: cuda_embed {label}: the symbol {symbol} is not a valid C++ name, since {reason}.
  Fix: Set symbol to a name such as "kernels::saxpy_ptx". Its default is the target's name.
"""

SOURCES_SUFFIX = "__sources"

def _embedded_sources_impl(ctx):
    label = str(ctx.label).removesuffix(SOURCES_SUFFIX)
    names = [name.strip() for name in ctx.attr.symbol.strip().removeprefix("::").split("::")]
    for reason in [identifier_problem(name) for name in names]:
        if reason:
            fail(_BAD_SYMBOL.format(label = label.lstrip("@"), reason = reason, symbol = repr(ctx.attr.symbol)))

    # Given two arrays of one name, a linker would silently take the first. So the target's label is part of the name.
    scopes = ["namespace " + name for name in names[:-1]] + ["inline namespace " + identifier_for("cuda_embed", label)]
    values = dict(
        close = "}\n" * len(scopes),
        file = ctx.file.src.basename,
        header = ctx.outputs.header.basename,
        items = ctx.outputs.items.basename,
        open = "".join([scope + " {\n" for scope in scopes]),
        symbol = names[-1],
    )
    ctx.actions.write(ctx.outputs.header, _HEADER.format(**values))
    ctx.actions.write(ctx.outputs.source, _SOURCE.format(**values))
    embed(ctx, ctx.file.src, ctx.outputs.items)

embedded_sources = rule(
    implementation = _embedded_sources_impl,
    attrs = {
        "header": attr.output(),
        "items": attr.output(doc = "The bytes, as a list of numbers that the source includes."),
        "source": attr.output(),
        "src": attr.label(allow_single_file = True, mandatory = True),
        "symbol": attr.string(),
    },
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
