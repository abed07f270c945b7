"""The module extensions `cuda` and `sycl`: the Bzlmod equivalents of the WORKSPACE macros in third_party."""

load("//cuda/private/repo:companion.bzl", "companion_repository")
load("//cuda/private/repo:generated.bzl", "CUDA_ATTRIBUTES", "SYCL_ATTRIBUTES")
load("//cuda/private/repo:gpus.bzl", "gpus_repository")
load("//cuda/private/repo:helper.bzl", "helper_repositories")
load("//cuda/private/repo:repository.bzl", "declare_cuda", "false_switches")
load("//cuda/private/repo:support.bzl", "DEFAULT_CUDA", "default_cuda_repository")
load("//cuda/private/util:gpus.bzl", "GPUS_REPOSITORY")
load("//sycl/private:repository.bzl", "sycl_repository")

def _root_tag(module_ctx):
    """Returns the root module's `configure` tag, or None. Dependencies cannot choose the toolkit."""
    tags = [tag for module in module_ctx.modules if module.is_root for tag in module.tags.configure]
    if len(tags) > 1:
        fail("MODULE.bazel has {} `configure` tags for one extension of cuda_configure. ".format(len(tags)) +
             "Merge them into one.")
    return tags[0] if tags else None

def _settings(tag, attributes):
    return {name: getattr(tag, name) for name in attributes} if tag else {}

def _rules_cuda_defaults(module_ctx):
    """Returns the attributes that compat/rules_cuda translated from its own extension's tags, if it is in the build."""
    for module in module_ctx.modules:
        for tag in module.tags.rules_cuda:
            defaults = json.decode(module_ctx.read(tag.settings))
            return dict(defaults, lock_file = tag.lock_file if defaults.get("lock_file") else None)
    return {}

def _cuda_impl(module_ctx):
    tag = _root_tag(module_ctx)
    helper_repositories(str(tag.go_sdk) if tag and tag.go_sdk else "")
    settings = _settings(tag, CUDA_ATTRIBUTES.keys() + ["lock_file", "ml_toolchain"])
    settings["root_sees_it"] = any([module.is_root for module in module_ctx.modules])
    settings.update(false_switches = false_switches(settings), has_tag = bool(tag))

    # The user's tag overrides rules_cuda's defaults. With `enabled`, a missing toolkit is an error.
    defaults = dict(_rules_cuda_defaults(module_ctx), **({"if_installed": False} if settings.get("enabled") else {}))
    settings.update({name: value for name, value in defaults.items() if not settings.get(name)})
    declare_cuda("local_config_cuda", tag.templates if tag else {}, settings)
    default_cuda_repository(name = DEFAULT_CUDA, repository = "local_config_cuda")
    gpus_repository(name = GPUS_REPOSITORY)
    for library in ["nccl", "tensorrt"]:
        companion_repository(name = "local_config_" + library, library = library)

    # The extension only declares repositories, so MODULE.bazel.lock need not record it.
    return module_ctx.extension_metadata(reproducible = True)

_CONFIGURE_ATTRS = dict(
    CUDA_ATTRIBUTES,
    go_sdk = attr.label(doc = "A file at the root of the Go SDK that compiles cudaconf. Defaults to `go` on PATH."),
    lock_file = attr.label(doc = "A file from `cudaconf lock`, which pins the toolkit. Defaults to none."),
    ml_toolchain = attr.label(doc = "Any label in rules_ml_toolchain, whose build flags then apply. Defaults to none."),
    nccl_stub = attr.label(doc = "The library that TF_NCCL_USE_STUB links in place of NCCL. Defaults to none."),
    templates = attr.string_keyed_label_dict(doc = "Your templates, by output path. Defaults to the stock templates."),
)

_RULES_CUDA_ATTRS = {
    "lock_file": attr.label(doc = "A lock file. It is used if `settings` has lock_file = true."),
    "settings": attr.label(doc = "A JSON file with defaults for the attributes of `configure`."),
}

cuda = module_extension(
    implementation = _cuda_impl,
    doc = "Provides @local_config_cuda, @local_config_nccl, @local_config_tensorrt, and optionally XLA's repositories.",
    tag_classes = {
        "configure": tag_class(_CONFIGURE_ATTRS, doc = "Sets CUDA's settings, in the root module only."),
        "rules_cuda": tag_class(_RULES_CUDA_ATTRS, doc = "Only for compat/rules_cuda, which passes on its own tags."),
    },
)

def _sycl_impl(module_ctx):
    sycl_repository(name = "local_config_sycl", **_settings(_root_tag(module_ctx), SYCL_ATTRIBUTES))
    return module_ctx.extension_metadata(reproducible = True)

sycl = module_extension(
    implementation = _sycl_impl,
    doc = "Provides @local_config_sycl.",
    tag_classes = {"configure": tag_class(SYCL_ATTRIBUTES, doc = "Sets SYCL's settings, in the root module only.")},
)
