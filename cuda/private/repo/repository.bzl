"""The repository rule behind both WORKSPACE and Bzlmod. cudaconf decides; this applies."""

load(":forwarding.bzl", "write_forwarding_files")
load(":generate.bzl", "apply_off", "as_lists", "doctor_program", "generate", "link_driver", "write_settings")
load(":generated.bzl", "CUDA_ATTRIBUTES", "CUDA_VARIABLES", "SYCL_VARIABLES")
load(":helper.bzl", "helper_program")
load(":hermetic.bzl", "HERMETIC_TEMPLATES", "declare_siblings", "hermetic_substitutions", "keeps_hermetic_toolchain")
load(":machine.bzl", "bazel_major", "host_os", "is_on", "tracked", "variable")
load(":module_file.bzl", "attributes_written_in_tag")
load(":pinned.bzl", "PIN_ATTRIBUTES", "declare_pinned", "pinned_arguments")
load(":secrets.bzl", "is_secret")
load(
    ":templates.bzl",
    "TEMPLATES_ATTRIBUTE",
    "by_label",
    "identify_templates",
    "read_templates",
    "rules_support",
    "write_templates",
)

_TEMPLATES = {
    "BUILD": "root:BUILD.tpl",
    "cccl/BUILD": "root:cccl.BUILD.tpl",
    "crosstool/BUILD": "crosstool:BUILD.tpl",
    "cuda/BUILD": "cuda:BUILD.tpl",
    "cuda/build_defs.bzl": "cuda:build_defs.bzl.tpl",
    "cuda/cuda/cuda_config.h": "cuda:cuda_config.h.tpl",
    "cuda/cuda/cuda_config.py": "cuda:cuda_config.py.tpl",
    "cuda/cuda_config.h": "cuda:cuda_config.h.tpl",
    "cuda/platform.bzl": "cuda:platform.bzl.tpl",
    "cuda/third_party/nccl/nccl_config.h": "cuda:nccl_config.h.tpl",
    "cuda/third_party/tensorrt/tensorrt_config.h": "cuda:tensorrt_config.h.tpl",
    "cuda/tensorrt_config.py": "cuda:tensorrt_config.py.tpl",
    "device/BUILD": "root:device.BUILD.tpl",
    "device/registration/BUILD": "root:registration.BUILD.tpl",
    "driver/BUILD": "root:driver.BUILD.tpl",
    "identity/BUILD": "root:identity.BUILD.tpl",
    "private/BUILD": "root:private.BUILD.tpl",
    "private/component.bzl": "root:component.bzl.tpl",
    "private/toolkit.bzl": "root:toolkit.bzl.tpl",
    "run/BUILD": "root:run.BUILD.tpl",
    "toolkit/BUILD": "root:toolkit.BUILD.tpl",
}

_TEMPLATES_IF_KEPT = {
    "crosstool/BUILD": "crosstool:kept.BUILD.tpl",
    "toolchains/BUILD": "root:kept_toolchains.BUILD.tpl",
}

_SAVED_FILE = "cuda_configuration.json"

def _saved_configuration(repository_ctx, place):
    """Returns the file that TF_CUDA_CONFIG_REPO leads to."""
    if not place.startswith(("@", "//")):
        return repository_ctx.path(place).get_child(_SAVED_FILE)
    if place.startswith("//"):
        # The user's own repository, not ours, in this Bazel's spelling.
        # buildifier: disable=canonical-repository
        place = ("@@" if str(Label("//:BUILD")).startswith("@@") else "@") + place
    package = place.partition(":")[0] if "//" in place else place + "//"
    package = package if package.endswith("//") else package.rstrip("/")
    return tracked(repository_ctx, Label(package + ":" + _SAVED_FILE))

def _name_for_users(repository_ctx):
    """Returns the name, after one @, by which the root module's command line can reach this repository."""
    return repository_ctx.attr.apparent_name if repository_ctx.attr.root_sees_it else "@" + repository_ctx.name

def _switched_off(repository_ctx):
    """Returns the attributes that the user set to False."""
    attr = repository_ctx.attr
    written = attributes_written_in_tag(repository_ctx) if attr.has_tag else attr.false_switches
    return [name for name in attr.false_switches if name in written]

def _cuda_impl(repository_ctx):
    switched_off = _switched_off(repository_ctx)
    on = is_on(repository_ctx, "TF_NEED_CUDA", repository_ctx.attr.enabled and "enabled" not in switched_off)
    keep_by_attribute = False if "keep_cc_toolchain" in switched_off else repository_ctx.attr.keep_cc_toolchain or None
    asked_to_keep = is_on(repository_ctx, "CUDA_KEEP_CC_TOOLCHAIN", keep_by_attribute)
    keep = keeps_hermetic_toolchain(repository_ctx) if asked_to_keep == None else asked_to_keep
    is_hermetic = repository_ctx.attr.hermetic_repositories
    if is_hermetic and bazel_major() < 7:
        fail("error[bad-setting]: hermetic_repositories needs Bazel 7.4 or later.\n  Fix: Upgrade Bazel.")
    if keep and bazel_major() < 6:
        fail("error[bad-setting]: keep_cc_toolchain needs Bazel 6.5 or later.\n" +
             "  Fix: Upgrade Bazel, or leave it and CUDA_KEEP_CC_TOOLCHAIN unset, and build with --config=cuda.")
    saved = variable(repository_ctx, "TF_CUDA_CONFIG_REPO") or repository_ctx.attr.config_repo
    if is_secret("config_repo", saved):
        fail("error[bad-setting]: TF_CUDA_CONFIG_REPO or config_repo is a URL.\n" +
             "  Fix: Name the repository, package or directory of the saved configuration.")
    if on:
        helper_program(repository_ctx, "cudacc")
    arguments = ["--from", str(_saved_configuration(repository_ctx, saved))] if on and saved else []
    if on and not saved:
        arguments += pinned_arguments(repository_ctx)
    if on and repository_ctx.attr.root:
        arguments += ["--root", repository_ctx.attr.root, "--os", repository_ctx.attr.os or host_os(repository_ctx)]
    names = dict(_TEMPLATES, **_TEMPLATES_IF_KEPT) if keep else _TEMPLATES
    names = dict(names, **HERMETIC_TEMPLATES) if is_hermetic else names
    stock = {path: Label("//cuda/private/templates/" + name) for path, name in names.items()}
    templates = read_templates(repository_ctx, dict(rules_support(), **stock))
    crosstool = [template.label for template in templates if template.path == "crosstool/BUILD"]
    cudaconf = doctor_program(repository_ctx, on)
    of_hermetic = hermetic_substitutions(repository_ctx, keep)

    variables = CUDA_VARIABLES + SYCL_VARIABLES
    write_settings(repository_ctx, variables, CUDA_ATTRIBUTES, _name_for_users(repository_ctx), switched_off)
    if on:
        substitutions = generate(repository_ctx, arguments + identify_templates(repository_ctx, templates))
    else:
        substitutions = apply_off(repository_ctx, Label("//cuda/private/repo:off.json"))
    link_driver(repository_ctx, ["device", "crosstool/nvcc", "crosstool/clang", "crosstool/aarch64"], substitutions, on)
    write_forwarding_files(repository_ctx, is_hermetic)
    is_spared = repository_ctx.attr.if_installed and on and substitutions["%{toolkit_is_expected}"] == "False"
    substitutions.update(of_hermetic)
    write_templates(repository_ctx, templates, dict(substitutions, **{
        "%{cudaconf}": cudaconf,
        "%{doctor_arguments}": repr(arguments),
        "%{enabled_by_default}": str(bool(on and asked_to_keep and not is_spared)),
        "%{is_spared}": str(is_spared),
        "%{has_own_crosstool}": str(crosstool != [stock["crosstool/BUILD"]]),
        "%{keep_cc_toolchain}": str(keep),
        "%{remote_cuda_repo}": saved,
        "%{repository}": "@" + _name_for_users(repository_ctx),
        "%{saved_configuration}": repr(saved),
    }))

cuda_repository = repository_rule(
    implementation = _cuda_impl,
    attrs = dict(
        CUDA_ATTRIBUTES,
        apparent_name = attr.string(),
        environ = attr.string_dict(),
        false_switches = attr.string_list(doc = "The attributes that are False in the user's call or tag."),
        has_lock_file = attr.bool(),
        has_tag = attr.bool(doc = "Whether false_switches are a tag's, and so include those that it leaves out."),
        if_installed = attr.bool(doc = "For compat/rules_cuda: without a toolkit, the build flag stays off."),
        ml_toolchain = attr.string(),
        os = attr.string(),
        root = attr.string(),
        root_sees_it = attr.bool(default = True),
        templates = TEMPLATES_ATTRIBUTE,
    ),
    configure = True,
    environ = CUDA_VARIABLES + SYCL_VARIABLES,  # The doctor reports on both.
    # Looks again whenever Bazel starts. That is cheap, and releases before 7.1 cannot watch the toolkit.
    local = True,
)

def _absolute(label):
    """Spells a label of the user's, or None, so that it holds in any repository."""
    text = str(label or "").strip()
    if not text or text.startswith("@"):
        return text
    return "@" + text if text.startswith("//") else "@//:" + text.lstrip(":")

def false_switches(settings):
    """Returns the names of the attributes that are False, or 0."""
    return [name for name, value in settings.items() if name in CUDA_ATTRIBUTES and value in [False, 0]]

def declare_cuda(name, templates, settings):
    """Declares the repository, and those that lead to it or that a pinned toolkit may need.

    Args:
      name: The repository's name.
      templates: The user's, by path.
      settings: The other attributes.
    """
    settings = as_lists(settings)
    lock_file = settings.pop("lock_file", None)
    pins = {key: value for key, value in settings.items() if key in PIN_ATTRIBUTES}
    declare_pinned(name, lock_file, settings.pop("manifest_checksums", {}), pins)
    settings.setdefault("false_switches", false_switches(settings))
    for label in ["ml_toolchain", "nccl_stub"]:
        settings[label] = _absolute(settings.get(label))
    if settings.get("hermetic_repositories"):
        declare_siblings(name)
    cuda_repository(
        name = name,
        apparent_name = name,
        has_lock_file = bool(lock_file),
        templates = by_label(templates),
        **settings
    )
