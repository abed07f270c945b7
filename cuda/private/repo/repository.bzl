"""The rule of @local_config_cuda, for both WORKSPACE and Bzlmod.

The rule runs cudaconf, which finds the toolkit and writes links and data. The rule then adds the BUILD and .bzl files.
"""

load(":generate.bzl", "apply_off", "as_lists", "doctor_program", "generate", "link_driver", "write_settings")
load(":generated.bzl", "CUDA_ATTRIBUTES", "CUDA_VARIABLES", "SYCL_VARIABLES")
load(":helper.bzl", "helper_program")
load(":hermetic.bzl", "declare_siblings", "hermetic_fields", "hermetic_templates")
load(":machine.bzl", "bazel_major", "host_os", "tracked", "variable")
load(":pinned.bzl", "PIN_ATTRIBUTES", "declare_pinned", "pinned_arguments")
load(":secrets.bzl", "is_secret")
load(":switches.bzl", "decide_switches")
load(
    ":templates.bzl",
    "TEMPLATES_ATTRIBUTE",
    "by_label",
    "identify_templates",
    "package_template",
    "read_templates",
    "stock_template",
    "write_templates",
)

# The stock templates, by the path that each is written to.
_TEMPLATES = {
    "BUILD": package_template("root", has_flags = True),
    "cccl/BUILD": package_template("cccl"),
    "crosstool/BUILD": package_template("crosstool"),
    "cuda/BUILD": package_template("cuda", has_flags = True),
    "cuda/build_defs.bzl": stock_template("build_defs.bzl"),
    "cuda/cuda/cuda_config.h": stock_template("cuda_config.h"),
    "cuda/cuda/cuda_config.py": stock_template("cuda_config.py"),
    "cuda/cuda_config.h": stock_template("cuda_config.h"),
    "cuda/platform.bzl": stock_template("platform.bzl"),
    "cuda/tensorrt_config.py": stock_template("tensorrt_config.py"),
    "cuda/third_party/nccl/nccl_config.h": stock_template("nccl_config.h"),
    "cuda/third_party/tensorrt/tensorrt_config.h": stock_template("tensorrt_config.h"),
    "device/BUILD": package_template("device"),
    "device/registration/BUILD": stock_template("registration.BUILD"),
    "driver/BUILD": package_template("driver", has_flags = True),
    "identity/BUILD": package_template("identity"),
    "private/BUILD": package_template("private"),
    "private/component.bzl": stock_template("component.bzl"),
    "private/flags.bzl": stock_template("flags.bzl"),
    "private/for_rules_cuda.bzl": stock_template("for_rules_cuda.bzl"),
    "private/repository.bzl": stock_template("repository.bzl"),
    "run/BUILD": package_template("run"),
    "toolchains/BUILD": package_template("toolchains"),
    "toolkit/BUILD": package_template("toolkit"),
}

_SAVED_FILE = "cuda_configuration.json"

def _saved_configuration(repository_ctx, place):
    """Returns the saved configuration in `place`, the directory, package or repository of TF_CUDA_CONFIG_REPO."""
    if not place.startswith(("@", "//")):
        return repository_ctx.path(place).get_child(_SAVED_FILE)
    if place.startswith("//"):
        # The label means the main repository, not cuda_configure. Bazel's releases spell that repository differently.
        # buildifier: disable=canonical-repository
        place = ("@@" if str(Label("//:BUILD")).startswith("@@") else "@") + place
    package = place.partition(":")[0] if "//" in place else place + "//"
    package = package if package.endswith("//") else package.rstrip("/")
    return tracked(repository_ctx, Label(package + ":" + _SAVED_FILE))

def _name_for_users(repository_ctx):
    """Returns this repository's name as the root module's command line spells it, without the first @."""
    return repository_ctx.attr.apparent_name if repository_ctx.attr.root_sees_it else "@" + repository_ctx.name

def _check_settings(repository_ctx, keeps_toolchain, saved):
    if repository_ctx.attr.hermetic_repositories and bazel_major() < 7:
        fail("error[bad-setting]: hermetic_repositories needs Bazel 7.4 or later.\n  Fix: Upgrade Bazel.")
    if keeps_toolchain and bazel_major() < 6:
        fail("error[bad-setting]: keep_cc_toolchain needs Bazel 6.5 or later.\n" +
             "  Fix: Upgrade Bazel, or leave it and CUDA_KEEP_CC_TOOLCHAIN unset, and build with --config=cuda.")
    if is_secret("config_repo", saved):
        fail("error[bad-setting]: TF_CUDA_CONFIG_REPO or config_repo is a URL.\n" +
             "  Fix: Name the repository, package or directory of the saved configuration.")

def _toolkit_arguments(repository_ctx, saved, prefers_local_toolkit):
    """Returns the flags that point cudaconf at a saved, pinned or inspected toolkit. This can restart the rule."""
    helper_program(repository_ctx, "cudacc")  # Restarts the rule now, not after cudaconf's work.
    if saved:
        arguments = ["--from", str(_saved_configuration(repository_ctx, saved))]
    else:
        arguments = [] if prefers_local_toolkit else pinned_arguments(repository_ctx)
    if repository_ctx.attr.root:
        arguments += ["--root", repository_ctx.attr.root, "--os", repository_ctx.attr.os or host_os(repository_ctx)]
    return arguments

def _cuda_impl(repository_ctx):
    attr = repository_ctx.attr
    switches = decide_switches(repository_ctx)
    on, keeps_toolchain = switches.enabled, switches.keeps_toolchain
    saved = variable(repository_ctx, "TF_CUDA_CONFIG_REPO") or attr.config_repo
    _check_settings(repository_ctx, keeps_toolchain, saved)

    # Bazel restarts the rule whenever it needs another repository's file, so those steps come before cudaconf runs.
    arguments = _toolkit_arguments(repository_ctx, saved, switches.prefers_local_toolkit) if on else []
    templates = read_templates(repository_ctx, dict(_TEMPLATES, **hermetic_templates(repository_ctx)))
    cudaconf = doctor_program(repository_ctx, on)
    of_hermetic = hermetic_fields(repository_ctx)

    variables = CUDA_VARIABLES + SYCL_VARIABLES
    write_settings(repository_ctx, variables, CUDA_ATTRIBUTES, _name_for_users(repository_ctx), switches)
    if on:
        generated = generate(repository_ctx, arguments + identify_templates(repository_ctx, templates))
    else:
        generated = apply_off(repository_ctx, Label("//cuda/private/repo:off.json"))
    link_driver(repository_ctx, ["device", "crosstool/nvcc", "crosstool/clang", "crosstool/aarch64"], generated, on)

    # The stand-in for rules_cuda switches CUDA on by default. On a machine with no toolkit, builds then go without.
    disabled_without_toolkit = attr.if_installed and on and generated.substitutions["%{toolkit_is_expected}"] == "False"
    substitutions = dict(generated.substitutions, **{
        "%{remote_cuda_repo}": saved,
        "%{use_hermetic_cc_toolchain}": str(attr.hermetic_repositories and keeps_toolchain),
    })
    write_templates(repository_ctx, templates, substitutions, repository_fields = dict(
        cudaconf = cudaconf,
        disabled_without_toolkit = disabled_without_toolkit,
        doctor_arguments = arguments,
        enabled_by_default = bool(on and switches.asked_to_keep and not disabled_without_toolkit),
        has_users_crosstool = any([each.file.is_users and each.path == "crosstool/BUILD" for each in templates]),
        keep_cc_toolchain = keeps_toolchain,
        name_for_users = "@" + _name_for_users(repository_ctx),
        saved_configuration = saved,
        **of_hermetic
    ))

cuda_repository = repository_rule(
    implementation = _cuda_impl,
    attrs = dict(
        CUDA_ATTRIBUTES,
        apparent_name = attr.string(doc = "The name in the declaration, without Bzlmod's prefix."),
        environ = attr.string_dict(doc = "Variables that override the environment's."),
        false_switches = attr.string_list(doc = "The attributes that are False in the user's call or tag."),
        has_lock_file = attr.bool(doc = "Whether the user gave `lock_file`."),
        has_tag = attr.bool(doc = "Whether false_switches come from a Bzlmod tag, where unset also reads as False."),
        if_installed = attr.bool(doc = "For compat/rules_cuda: without a toolkit, the build flag stays off."),
        ml_toolchain = attr.string(doc = "The repository of rules_ml_toolchain, whose flags then count."),
        os = attr.string(doc = "The system of the files under `root`: linux, darwin or windows."),
        root = attr.string(doc = "A directory to inspect in place of this machine's file system."),
        root_sees_it = attr.bool(default = True, doc = "Whether the root module can use apparent_name."),
        templates = TEMPLATES_ATTRIBUTE,
    ),
    configure = True,
    environ = CUDA_VARIABLES + SYCL_VARIABLES,  # The doctor reports on both.
    # Refetches whenever Bazel's server starts. That is cheap, and releases before 7.1 cannot watch the toolkit.
    local = True,
)

def _absolute(label):
    """Spells a label that the user wrote so that it is valid in any repository. None becomes an empty string."""
    text = str(label or "").strip()
    if not text or text.startswith("@"):
        return text
    return "@" + text if text.startswith("//") else "@//:" + text.lstrip(":")

def false_switches(settings):
    """Returns the names of the attributes that are False, or 0."""
    return [name for name, value in settings.items() if name in CUDA_ATTRIBUTES and value in [False, 0]]

def declare_cuda(name, templates, settings):
    """Declares the CUDA repository, the repositories of a pinned toolkit, and XLA's sibling repositories.

    Args:
      name: The repository's name.
      templates: The user's templates, by the path that each is written to.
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
