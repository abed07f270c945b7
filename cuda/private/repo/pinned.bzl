"""The repositories of a pinned toolkit. Bazel fetches each only when something uses it.

NAME_pins resolves the versions into downloads, and NAME_pins_<add-on> those of one add-on. NAME_core has the compiler
and the runtime, NAME_<library> one library, and NAME_<tool> one program. Apart from NAME itself, none depends on the
machine's settings, so that nothing is unpacked twice.
"""

load(":download.bzl", "DOWNLOAD_ATTRIBUTES", "download_group", "download_manifest")
load(":generate.bzl", "SETTINGS_FILE", "generate", "write_settings")
load(":generated.bzl", "CUDA_ATTRIBUTES", "PINNED_ADD_ONS", "PINNED_LIBRARIES", "PINNED_TOOLS", "PIN_SETTINGS")
load(":helper.bzl", "helper_program")
load(":hermetic.bzl", "prefers_local_toolkit")
load(":machine.bzl", "host_os", "tracked", "variable")
load(":secrets.bzl", "secret_attributes", "secret_environment")
load(":templates.bzl", "read_templates", "write", "write_templates")

PIN_ATTRIBUTES = {name: CUDA_ATTRIBUTES[name] for name in PIN_SETTINGS}

_PIN_VARIABLES = PIN_SETTINGS.values() + ["HOME", "NETRC"]

_CROSS = "_aarch64"

_MOST_MANIFESTS = 1000  # Starlark has no while.

# What a group holds if nothing is pinned. Only `bazel sync` and its like fetch these repositories then.
_UNPINNED = "{}"

def _is_pinned(repository_ctx, has_lock_file):
    version = variable(repository_ctx, "HERMETIC_CUDA_VERSION") or repository_ctx.attr.hermetic_cuda_version
    return bool(has_lock_file or version)

def _write_unpinned(repository_ctx):
    for group in ["core"] + PINNED_LIBRARIES + PINNED_TOOLS:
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
    command = [cudaconf, "pins", "--settings", SETTINGS_FILE, "--out", ".", "--archives", "manifests"] + lock
    command.append("--library=" + repository_ctx.attr.add_on)
    command += ["--manifest-checksum={}={}".format(*pair) for pair in repository_ctx.attr.manifest_checksums.items()]
    repository_ctx.symlink(cudaconf, "cudaconf")  # For the logins of each download.
    for _ in range(_MOST_MANIFESTS):
        result = repository_ctx.execute(command, environment = secret_environment(repository_ctx))

        # A failure, unlike a result, is tried again by the next build.
        if result.return_code:
            fail("\n\n" + result.stderr)
        errand = json.decode(result.stdout)
        if not errand:
            break
        download_manifest(repository_ctx, **errand)
    write(repository_ctx, "BUILD", "")

_pins_repository = repository_rule(
    implementation = _pins_impl,
    attrs = dict(
        PIN_ATTRIBUTES,
        add_on = attr.string(),
        lock_file = attr.label(allow_single_file = True),
        manifest_checksums = attr.string_dict(doc = "For compat/rules_cuda: a sha256 or an integrity, by release."),
        **DOWNLOAD_ATTRIBUTES
    ),
    environ = _PIN_VARIABLES,
)

def _read_group(repository_ctx):
    return json.decode(repository_ctx.read(tracked(repository_ctx, repository_ctx.attr.group)))

def _download(repository_ctx, group):
    download_group(repository_ctx, repository_ctx.path(repository_ctx.attr.group).dirname, group)

def _reproducible(repository_ctx):
    """Lets Bazel 8.3 and later share a repository between workspaces."""
    return repository_ctx.repo_metadata(reproducible = True) if hasattr(repository_ctx, "repo_metadata") else None

def _archives_impl(repository_ctx):
    group = _read_group(repository_ctx)
    _download(repository_ctx, group)

    # Its content follows the archives', so that whatever watches it is refetched with them.
    checksums = "".join(["# " + archive["sha256"] + "\n" for archive in group.get("downloads", [])])
    exported = 'exports_files(glob(["BUILD", "archives/*/bin/*"], allow_empty = True))\n'
    write(repository_ctx, "BUILD", checksums + exported)
    return _reproducible(repository_ctx)

_GROUP_ATTRIBUTES = dict(DOWNLOAD_ATTRIBUTES, group = attr.label())

_archives_repository = repository_rule(implementation = _archives_impl, attrs = _GROUP_ATTRIBUTES)

def _library_impl(repository_ctx):
    group = _read_group(repository_ctx)
    write(repository_ctx, "BUILD", "")
    if not group:
        return None
    helper_program(repository_ctx, "cudaconf")
    lock = tracked(repository_ctx, repository_ctx.attr.lock)
    templates = read_templates(repository_ctx, {"cuda/BUILD": Label("//cuda/private/templates/cuda:library.BUILD.tpl")})
    _download(repository_ctx, group)
    write(repository_ctx, SETTINGS_FILE, json.encode({"format": 1}))
    write_templates(repository_ctx, templates, generate(repository_ctx, [
        "--library=" + repository_ctx.attr.library,
        "--platform=" + group["platform"],
        "--repository=" + repository_ctx.attr.main,
        "--lock={}".format(lock),
        "--archives={}".format(repository_ctx.path("archives")),
    ], watched = False))
    return _reproducible(repository_ctx)

_library_repository = repository_rule(
    implementation = _library_impl,
    attrs = dict(_GROUP_ATTRIBUTES, library = attr.string(), lock = attr.label(), main = attr.string()),
)

def declare_pinned(name, lock_file, manifest_checksums, settings):
    """Declares the repositories.

    Args:
      name: The main repository's name.
      lock_file: The user's label, or None.
      manifest_checksums: Those of CUDA's manifests, by release.
      settings: Values of PIN_ATTRIBUTES.
    """
    secrets = secret_attributes(settings)
    of_pins = dict(settings, lock_file = lock_file, manifest_checksums = manifest_checksums, secrets = secrets)
    _pins_repository(name = name + "_pins", **of_pins)
    for add_on in PINNED_ADD_ONS:
        _pins_repository(name = name + "_pins_" + add_on, add_on = add_on, **of_pins)
    for group in ["core", "core" + _CROSS] + PINNED_TOOLS:
        file = "@{}_pins//:{}.json".format(name, group)
        _archives_repository(name = name + "_" + group, group = file, secrets = secrets)
    for library in PINNED_LIBRARIES:
        pins = "@{}_pins{}//:".format(name, "_" + library if library in PINNED_ADD_ONS else "")
        for group in [library, library + _CROSS]:
            _library_repository(
                name = name + "_" + group,
                group = pins + group + ".json",
                library = group,
                lock = pins + "lock.json",
                main = name,
                secrets = secrets,
            )

def pinned_arguments(repository_ctx):
    """Fetches the core of a pinned toolkit. This can restart the rule.

    Args:
      repository_ctx: The main repository's context.

    Returns:
      The flags that make cudaconf use it; none if nothing is pinned.
    """
    attr = repository_ctx.attr
    if not _is_pinned(repository_ctx, attr.has_lock_file) or prefers_local_toolkit(repository_ctx):
        return []
    label = "@" + attr.apparent_name + "_{}//:{}"
    cross = tracked(repository_ctx, Label(label.format("core" + _CROSS, "BUILD")))
    return [
        "--repository=" + attr.apparent_name,
        "--lock={}".format(tracked(repository_ctx, Label(label.format("pins", "lock.json")))),
        "--archives={}/archives".format(tracked(repository_ctx, Label(label.format("core", "BUILD"))).dirname),
        "--cross-archives={}/archives".format(cross.dirname),
    ]
