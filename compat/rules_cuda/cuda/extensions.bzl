"""The module extension `toolchain`, with the tags of rules_cuda 0.2 and 0.3."""

load("//cuda/private:repository_rules.bzl", "files_repository", "toolkit_repository")
load("//cuda/private:settings.bzl", "COMPONENT_ATTRS", "REDIST_JSON_ATTRS", "TOOLKIT_ATTRS", "translate")

def _toolkits(module):
    return module.tags.toolkit + module.tags.local_toolchain

def _root_settings(module_ctx):
    """Returns the result of `translate` for the root module's tags. Other modules cannot choose the toolkit."""
    for module in module_ctx.modules:
        if not module.is_root or not _toolkits(module):
            continue
        components = {tag.name: tag for tag in module.tags.component}
        all_settings = [translate(tag, module.tags.redist_json, components) for tag in _toolkits(module)]
        if any([settings != all_settings[0] for settings in all_settings]):
            fail("\n\nerror[bad-setting]: MODULE.bazel declares several toolkits, and a build has one.\n" +
                 "  Fix: Keep one, and choose another with --repo_env=CUDA_TOOLKIT_PATH or HERMETIC_CUDA_VERSION.\n")
        return all_settings[0]
    return translate(None, [], {})

def _toolchain_impl(module_ctx):
    settings = _root_settings(module_ctx)
    files_repository(name = "rules_cuda_settings", files = {
        "cuda.lock.json": settings.lock,
        "settings.json": json.encode(dict(settings.attributes, lock_file = bool(settings.lock))),
    })

    # Every repository name that any module asked for exists, and all of them are the same toolkit.
    names = ["cuda", "local_cuda"]
    for module in module_ctx.modules:
        names += [tag.name for tag in _toolkits(module) + module.tags.component + module.tags.redist_json]
    for name in depset(names).to_list():
        toolkit_repository(name = name)
    return module_ctx.extension_metadata(reproducible = True)

def _tag(attrs, default_name, doc):
    name = attr.string(default = default_name, doc = "The repository's name. Defaults to {}.".format(default_name))
    return tag_class(doc = doc, attrs = dict(attrs, name = name))

toolchain = module_extension(
    doc = "Provides @cuda and @local_cuda. Without tags, it uses an installed toolkit if there is one.",
    implementation = _toolchain_impl,
    tag_classes = {
        "component": _tag(COMPONENT_ATTRS, "cuda", "Declares one archive, for a toolkit's components_mapping."),
        "local_toolchain": _tag(TOOLKIT_ATTRS, "local_cuda", "The name of `toolkit` in rules_cuda 0.2."),
        "redist_json": _tag(REDIST_JSON_ATTRS, "cuda", "Pins the CUDA release of one of NVIDIA's manifests."),
        "toolkit": _tag(TOOLKIT_ATTRS, "cuda", "Declares the toolkit. A build has only one."),
    },
)
