"""The Bzlmod face of cuda_configure."""

load("//cuda/private/repo:companion.bzl", "companion_repository")
load("//cuda/private/repo:generated.bzl", "CUDA_ATTRIBUTES", "SYCL_ATTRIBUTES")
load("//cuda/private/repo:gpus.bzl", "gpus_repository")
load("//cuda/private/repo:helper.bzl", "helper_repositories")
load("//cuda/private/repo:repository.bzl", "declare_cuda", "false_switches")
load("//cuda/private/repo:support.bzl", "DEFAULT_CUDA", "default_cuda_repository")
load("//cuda/private/util:gpus.bzl", "GPUS_REPOSITORY")
load("//sycl/private:repository.bzl", "sycl_repository")

def _root_tag(module_ctx):
    """Returns the root module's `configure` tag, or None. The toolkit is for the one who builds to choose."""
    tags = [tag for module in module_ctx.modules if module.is_root for tag in module.tags.configure]
    if len(tags) > 1:
        fail("MODULE.bazel has {} `configure` tags for one extension of cuda_configure. ".format(len(tags)) +
             "Merge them into one.")
    return tags[0] if tags else None

def _settings(tag, attributes):
    return {name: getattr(tag, name) for name in attributes} if tag else {}

def _defaults(module_ctx):
    """Returns the attributes that our module rules_cuda asks for. It reads another extension's tags for them."""
    for module in module_ctx.modules:
        for tag in module.tags.rules_cuda:
            defaults = json.decode(module_ctx.read(tag.settings))
            return dict(defaults, lock_file = tag.lock_file if defaults.get("lock_file") else None)
    return {}

def _cuda_impl(module_ctx):
    tag = _root_tag(module_ctx)
    helper_repositories(str(tag.go_sdk) if tag and tag.go_sdk else "")
    settings = dict(_settings(tag, CUDA_ATTRIBUTES), lock_file = tag.lock_file if tag else None)
    settings["ml_toolchain"] = tag.ml_toolchain if tag else None
    settings["root_sees_it"] = any([module.is_root for module in module_ctx.modules])
    settings.update(false_switches = false_switches(settings), has_tag = bool(tag))
    defaults = dict(_defaults(module_ctx), **({"if_installed": False} if settings.get("enabled") else {}))
    settings.update({name: value for name, value in defaults.items() if not settings.get(name)})
    declare_cuda("local_config_cuda", tag.templates if tag else {}, settings)
    default_cuda_repository(name = DEFAULT_CUDA, repository = "local_config_cuda")
    gpus_repository(name = GPUS_REPOSITORY)
    for library in ["nccl", "tensorrt"]:
        companion_repository(name = "local_config_" + library, library = library)

    # It only declares repositories, so it has no place in MODULE.bazel.lock.
    return module_ctx.extension_metadata(reproducible = True)

cuda = module_extension(
    implementation = _cuda_impl,
    doc = "Provides @local_config_cuda, @local_config_nccl, @local_config_tensorrt, and on request their siblings.",
    tag_classes = {
        "configure": tag_class(attrs = dict(
            CUDA_ATTRIBUTES,
            go_sdk = attr.label(doc = "A file at the root of the Go SDK that compiles the helper."),
            lock_file = attr.label(doc = "A file from `cudaconf lock`."),
            ml_toolchain = attr.label(doc = "Any label of rules_ml_toolchain, whose flags then count."),
            nccl_stub = attr.label(doc = "What TF_NCCL_USE_STUB links in place of NCCL."),
            templates = attr.string_keyed_label_dict(doc = "Your own templates, by the path that each is written to."),
        )),
        "rules_cuda": tag_class(
            doc = "Only for compat/rules_cuda.",
            attrs = {"lock_file": attr.label(), "settings": attr.label()},
        ),
    },
)

def _sycl_impl(module_ctx):
    sycl_repository(name = "local_config_sycl", **_settings(_root_tag(module_ctx), SYCL_ATTRIBUTES))
    return module_ctx.extension_metadata(reproducible = True)

sycl = module_extension(
    implementation = _sycl_impl,
    doc = "Provides @local_config_sycl.",
    tag_classes = {"configure": tag_class(attrs = SYCL_ATTRIBUTES)},
)
