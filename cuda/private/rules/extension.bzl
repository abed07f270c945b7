"""The rule behind cuda_extension, which makes a linked shared library find CUDA's libraries in NVIDIA's wheels."""

load("//cuda/private/actions:ship.bzl", "extension")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(":flags.bzl", "FlagInfo")

def _wheel_library_impl(ctx):
    if ctx.attr._dynamic_mode[FlagInfo].value == "fully":
        fail("error[cannot-ship]: An extension is one file, and --dynamic_mode=fully leaves its libraries out.\n" +
             "  Fix: Build it without that flag.")
    output = ctx.actions.declare_file(ctx.label.name + ("" if ctx.label.name.endswith(".so") else ".so"))
    extension(ctx, ctx.files.library[0], ctx.attr.depth, ctx.attr.site_dirs, output)
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

wheel_library = rule(
    implementation = _wheel_library_impl,
    attrs = {
        "depth": attr.int(doc = "How many directories below site-packages the library is installed."),
        "library": attr.label(allow_files = True),
        "site_dirs": attr.string_list(),
        "_dynamic_mode": attr.label(default = "//cuda/private/rules/linking:dynamic_mode"),
    },
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
