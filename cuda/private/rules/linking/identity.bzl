"""Keeps the targets of two CUDA repositories out of one compile or link. A workspace with one repository pays nothing.

Each component depends on its repository's //identity target, which marks a build in two ways. Our rules and cudacc look
for a made-up include directory that has the repository's name. For a link by any other rule, an object defines a symbol
that clashes with the symbol of another repository.
"""

load("@cuda_configure_default//:labels.bzl", "cuda_label")
load("@cuda_configure_support//:bazel.bzl", "BAZEL_MAJOR")
load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/util:cc_toolchain.bzl", "CC_TOOLCHAIN_TYPE", "TOOLCHAIN_ATTRS", "configure_features", "find_toolchain")

_SEVERAL = Label("//cuda/private/rules/linking:several_repositories")

# The include directory is the repository's root, this text, and the repository's name. cudacc looks for it too.
_MARK = "/identity/of_repository/"

# A linker keeps one COMDAT group of each name, so the symbol is defined twice only if two repositories are linked.
_OBJECT = """.section .rodata.cuda_repository,"aG",%progbits,cuda_repository_{number},comdat
.globl {symbol}
.hidden {symbol}
{symbol}: .byte 0
.section .note.GNU-stack,"",%progbits
"""

# The symbol's name is the error message, since a linker prints nothing else of ours.
_SYMBOL = "mixed_toolkits__this_link_has_targets_of_two_cuda_repositories"

IdentityInfo = provider(
    "Tells a component where its repository's libraries go.",
    fields = {"solib_prefix": "A prefix of directories in _solib, so that two repositories never share a file."},
)

def _name_of(label):
    return label.workspace_root.rpartition("/")[2]

def _linking_context(ctx, name):
    source = ctx.actions.declare_file("identity.s")
    ctx.actions.write(source, _OBJECT.format(number = hash(name) & 0xffffffff, symbol = _SYMBOL))
    toolchain = find_toolchain(ctx)
    common = dict(
        name = ctx.label.name,
        actions = ctx.actions,
        cc_toolchain = toolchain,
        feature_configuration = configure_features(ctx, toolchain, unsupported = ["module_maps", "thin_lto"]),
    )
    _, objects = cc.common.compile(srcs = [source], **common)
    return cc.common.create_linking_context_from_compilation_outputs(
        alwayslink = True,
        compilation_outputs = objects,
        disallow_dynamic_library = True,
        **common
    )[0]

def _identity_impl(ctx):
    is_first = _name_of(ctx.label) == _name_of(cuda_label("//:BUILD"))
    place = IdentityInfo(solib_prefix = "" if is_first else _name_of(ctx.label) + "/")
    is_alone = is_first and not (BAZEL_MAJOR >= 6 and ctx.toolchains[_SEVERAL])
    if is_alone or not ctx.attr.is_configured:
        return [cc.Info(), place]

    # A repository that takes its configuration from another one describes the same toolkit.
    copied = ctx.attr.copy_of.lstrip("@").partition("//")[0] if ctx.attr.copy_of.startswith("@") else ""
    name = copied or _name_of(ctx.label)
    is_elf = ctx.attr.is_elf and find_toolchain(ctx).libc != "macosx"
    return [place, cc.Info(
        compilation_context = cc.common.create_compilation_context(
            system_includes = depset([ctx.label.workspace_root + _MARK + name]),
        ),
        linking_context = _linking_context(ctx, name) if is_elf else None,
    )]

repository_identity = rule(
    doc = "Marks all that depends on a component with the name of the component's repository.",
    implementation = _identity_impl,
    attrs = dict(
        TOOLCHAIN_ATTRS,
        copy_of = attr.string(doc = "The label or path of the saved configuration that the repository was made from."),
        is_configured = attr.bool(doc = "Whether the repository has a toolkit."),
        is_elf = attr.bool(doc = "Whether the build is for Linux."),
    ),
    fragments = ["cpp"],
    provides = [cc.Info, IdentityInfo],
    toolchains = [CC_TOOLCHAIN_TYPE] + (
        [config_common.toolchain_type(_SEVERAL, mandatory = False)] if BAZEL_MAJOR >= 6 else []
    ),
)

_MIXED = """

error[mixed-toolkits]: {target} uses the compiler of @{own}, and targets or macros of @{other}.
  Fix: Take CUDA's targets from @{own} alone, in its deps and in theirs. The rules use the first repository that
  WORKSPACE declares.
"""

def refuse_other_repositories(target, cuda, cc_infos):
    """Fails if a target's dependencies are of another CUDA repository than its compiler.

    Args:
      target: The target's name, for the message.
      cuda: The target's CudaToolchainInfo.
      cc_infos: The CcInfo of each of its dependencies.
    """
    own = _name_of(cuda.internal.cudacc.owner)
    for info in cc_infos:
        for directory in info.compilation_context.system_includes.to_list():
            root, mark, name = directory.partition(_MARK)
            if mark and own not in [name, root.rpartition("/")[2]]:
                fail(_MIXED.format(target = target, own = own, other = name))
