"""The attributes that say how to compile, read as cc_library reads them."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/actions:tools.bzl", "RULE_ATTRS")

COMPILE_ATTRS = dict(
    RULE_ATTRS,
    additional_compiler_inputs = attr.label_list(allow_files = True),
    archs = attr.string_list(),
    conlyopts = attr.string_list(),
    copts = attr.string_list(),
    cxxopts = attr.string_list(),
    data = attr.label_list(allow_files = True),
    defines = attr.string_list(),
    deps = attr.label_list(allow_files = True),  # The C++ rules also take linker scripts here.
    hdrs = attr.label_list(allow_files = True),
    implementation_deps = attr.label_list(providers = [cc.Info]),
    local_defines = attr.string_list(),
    srcs = attr.label_list(allow_files = True),
    textual_hdrs = attr.label_list(allow_files = True),
)

# Code that uses one of these names its repository by BAZEL_CURRENT_REPOSITORY.
_RUNFILES_PACKAGES = ["tools/cpp/runfiles", "cc/runfiles"]

def _expand(ctx, attribute, text):
    if "$" not in text:
        return text
    targets = {target.label: target for target in ctx.attr.additional_compiler_inputs + ctx.attr.data}
    return ctx.expand_make_variables(attribute, ctx.expand_location(text, targets.values()), {})

def words_of(ctx, attribute):
    """Returns the flags of an attribute, with Make variables and locations expanded, and split as by a shell.

    Args:
      ctx: The rule's context.
      attribute: Its name.

    Returns:
      A list.
    """
    flags = [_expand(ctx, attribute, text) for text in getattr(ctx.attr, attribute)]
    if "no_copts_tokenization" in ctx.features:
        return flags
    return [word for flag in flags for word in ctx.tokenize(flag)]

def copts_for(ctx, action):
    """Returns a target's flags for one of the C++ toolchain's actions."""
    of_language = {"c++-compile": "cxxopts", "c-compile": "conlyopts"}.get(action)
    return words_of(ctx, "copts") + (words_of(ctx, of_language) if of_language else [])

def _defines(ctx):
    defines = []
    for attribute in ["defines", "local_defines"]:
        for text in getattr(ctx.attr, attribute):
            words = ctx.tokenize(_expand(ctx, attribute, text))
            if len(words) != 1:
                fail("{} has {}, which is not one word.\n  Fix: Quote its spaces.".format(attribute, repr(text)))
            defines += words
    if any([dep.label.package in _RUNFILES_PACKAGES for dep in ctx.attr.deps + ctx.attr.implementation_deps]):
        defines.append('BAZEL_CURRENT_REPOSITORY="{}"'.format(ctx.label.workspace_name))
    return defines

def cc_infos_of(ctx):
    """Returns the CcInfo of each dependency."""
    return [dep[cc.Info] for dep in ctx.attr.deps + ctx.attr.implementation_deps if cc.Info in dep]

def compilation_context(ctx, host, private_headers):
    """Returns what a target's own sources see.

    Args:
      ctx: The rule's context.
      host: What `find_host` returned.
      private_headers: The headers in its `srcs`.

    Returns:
      A CompilationContext.
    """
    headers = depset(private_headers + ctx.files.hdrs + ctx.files.textual_hdrs)
    own = cc.common.create_compilation_context(headers = headers)

    # It has nothing to compile. It orders the contexts, and knows the directories of a repository in each layout.
    context, _ = cc.common.compile(
        name = ctx.label.name,
        actions = ctx.actions,
        cc_toolchain = host.toolchain,
        feature_configuration = host.features,
        compilation_contexts = [own] + [info.compilation_context for info in cc_infos_of(ctx)],
        local_defines = _defines(ctx),
    )
    return context
