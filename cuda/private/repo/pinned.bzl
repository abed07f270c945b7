"""The repositories of a pinned toolkit. Bazel fetches each only when something uses it.

NAME_pins resolves the versions into downloads. NAME_core has the compiler and the runtime, and
NAME_<library> one library. Apart from NAME itself, none depends on the machine's settings,
so that nothing is unpacked twice.
"""

load(":generate.bzl", "SETTINGS_FILE", "generate", "write_settings")
load(":generated.bzl", "CUDA_ATTRIBUTES", "PINNED_LIBRARIES", "PIN_SETTINGS")
load(":helper.bzl", "helper_program")
load(":machine.bzl", "host_os", "tracked", "variable")
load(":templates.bzl", "read_templates", "write", "write_templates")

PIN_ATTRIBUTES = {name: CUDA_ATTRIBUTES[name] for name in PIN_SETTINGS}

_PIN_VARIABLES = PIN_SETTINGS.values() + ["HOME"]

_CROSS = "_aarch64"

_NOT_DOWNLOADED = """error[archive-not-found]: No mirror has {directory} with the sha256 {sha256}.
  Looked in:
    {places}
  Bazel's warnings above say whether each was missing or had another checksum.
  Fix: Repair the mirror, or name another in CUDA_REDIST_MIRRORS."""

# What a group holds if nothing is pinned. Only `bazel sync` and its like fetch these repositories then.
_UNPINNED = "{}"

def _is_pinned(repository_ctx, has_lock_file):
    version = variable(repository_ctx, "HERMETIC_CUDA_VERSION") or repository_ctx.attr.hermetic_cuda_version
    return bool(has_lock_file or version)

def _write_unpinned(repository_ctx):
    for group in ["core"] + PINNED_LIBRARIES:
        write(repository_ctx, group + ".json", _UNPINNED)
        write(repository_ctx, group + _CROSS + ".json", _UNPINNED)
    write(repository_ctx, "BUILD", "")

def _pins_impl(repository_ctx):
    if not _is_pinned(repository_ctx, repository_ctx.attr.lock_file):
        _write_unpinned(repository_ctx)
        return
    cudaconf = helper_program(repository_ctx, "cudaconf")
    lock = ["--lock", tracked(repository_ctx, repository_ctx.attr.lock_file)] if repository_ctx.attr.lock_file else []
    if host_os(repository_ctx) != "linux":
        fail("error[unsupported-system]: A toolkit can be pinned only on Linux.\n" +
             "  Fix: Install one, and unset HERMETIC_CUDA_VERSION.")
    write_settings(repository_ctx, _PIN_VARIABLES, PIN_ATTRIBUTES)
    command = [cudaconf, "pins", "--settings", SETTINGS_FILE, "--out", "."] + lock
    result = repository_ctx.execute(command)
    if not result.return_code and not lock:
        for manifest in json.decode(result.stdout):
            # Bazel refuses plain http without a checksum; cudaconf then asks those mirrors, and explains a failure.
            urls = [url for url in manifest["urls"] if not url.startswith("http://")]
            if urls:
                repository_ctx.download(urls, "manifests/" + manifest["product"] + ".json", allow_fail = True)
        result = repository_ctx.execute(command + ["--archives", "manifests"])

    # A failure, unlike a result, is tried again by the next build.
    if result.return_code:
        fail("\n\n" + result.stderr)
    write(repository_ctx, "BUILD", "")

_pins_repository = repository_rule(
    implementation = _pins_impl,
    attrs = dict(PIN_ATTRIBUTES, lock_file = attr.label(allow_single_file = True)),
    environ = _PIN_VARIABLES,
)

def _read_group(repository_ctx):
    return json.decode(repository_ctx.read(tracked(repository_ctx, repository_ctx.attr.group)))

def _download(repository_ctx):
    group = _read_group(repository_ctx) or {"downloads": []}
    if "problem" in group:
        fail("\n\n" + group["problem"] + "\n")
    for archive in group["downloads"]:
        repository_ctx.report_progress("Downloading and unpacking " + archive["strip_prefix"])
        download = repository_ctx.download_and_extract(
            archive["urls"],
            "archives/" + archive["directory"],
            archive["sha256"],
            "",
            archive["strip_prefix"],
            allow_fail = True,
        )
        if not download.success:
            fail("\n\n" + _NOT_DOWNLOADED.format(places = "\n    ".join(archive["urls"]), **archive) + "\n")

    # Its content follows the archives', so that whatever watches it is refetched with them.
    write(repository_ctx, "BUILD", "".join(["# " + archive["sha256"] + "\n" for archive in group["downloads"]]))

_core_repository = repository_rule(implementation = _download, attrs = {"group": attr.label()})

def _library_impl(repository_ctx):
    if not _read_group(repository_ctx):
        write(repository_ctx, "BUILD", "")
        return
    helper_program(repository_ctx, "cudaconf")
    lock = tracked(repository_ctx, repository_ctx.attr.lock)
    templates = read_templates(repository_ctx, {"cuda/BUILD": Label("//third_party/gpus/cuda:library.BUILD.tpl")})
    _download(repository_ctx)
    write(repository_ctx, SETTINGS_FILE, json.encode({"format": 1}))
    write_templates(repository_ctx, templates, generate(repository_ctx, [
        "--library=" + repository_ctx.attr.library,
        "--repository=" + repository_ctx.attr.main,
        "--lock={}".format(lock),
        "--archives={}".format(repository_ctx.path("archives")),
    ], watched = False))

_library_repository = repository_rule(
    implementation = _library_impl,
    attrs = {"group": attr.label(), "library": attr.string(), "lock": attr.label(), "main": attr.string()},
)

def declare_pinned(name, lock_file, settings):
    """Declares the repositories.

    Args:
      name: The main repository's name.
      lock_file: The user's label, or None.
      settings: Values of PIN_ATTRIBUTES.
    """
    _pins_repository(name = name + "_pins", lock_file = lock_file, **settings)
    pins = "@{}_pins//:".format(name)
    for suffix in ["", _CROSS]:
        _core_repository(name = name + "_core" + suffix, group = pins + "core" + suffix + ".json")
        for library in PINNED_LIBRARIES:
            group = library + suffix
            _library_repository(
                name = name + "_" + group,
                group = pins + group + ".json",
                library = group,
                lock = pins + "lock.json",
                main = name,
            )

def pinned_arguments(repository_ctx):
    """Fetches the core of a pinned toolkit. This can restart the rule.

    Args:
      repository_ctx: The main repository's context.

    Returns:
      The flags that make cudaconf use it; none if nothing is pinned.
    """
    attr = repository_ctx.attr
    if not _is_pinned(repository_ctx, attr.has_lock_file):
        return []
    label = "@" + attr.apparent_name + "_{}//:{}"
    cross = tracked(repository_ctx, Label(label.format("core" + _CROSS, "BUILD")))
    return [
        "--repository=" + attr.apparent_name,
        "--lock={}".format(tracked(repository_ctx, Label(label.format("pins", "lock.json")))),
        "--archives={}/archives".format(tracked(repository_ctx, Label(label.format("core", "BUILD"))).dirname),
        "--cross-archives={}/archives".format(cross.dirname),
    ]
