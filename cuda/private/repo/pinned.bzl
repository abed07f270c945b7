"""Declares the repositories that download a pinned toolkit. Bazel fetches each only when a target needs it.

For a CUDA repository called NAME:

    NAME_pins, NAME_pins_ADDON  Read NVIDIA's manifests, and write a GROUP.json of downloads for each repository below.
    NAME_core                   The compiler and the runtime.
    NAME_LIBRARY, NAME_TOOL     One library, such as cublas, or one program, such as cuobjdump.

None of these depends on detection settings, so changing such a setting unpacks nothing again.
"""

load(":download.bzl", "DOWNLOAD_ATTRIBUTES", "download_group", "download_manifest")
load(":generate.bzl", "SETTINGS_FILE", "generate", "write_settings")
load(":generated.bzl", "CUDA_ATTRIBUTES", "PINNED_ADD_ONS", "PINNED_LIBRARIES", "PINNED_TOOLS", "PIN_SETTINGS")
load(":helper.bzl", "helper_program")
load(":machine.bzl", "host_os", "tracked", "variable")
load(":secrets.bzl", "secret_attributes", "secret_environment")
load(":templates.bzl", "read_templates", "stock_template", "write", "write_templates")

PIN_ATTRIBUTES = {name: CUDA_ATTRIBUTES[name] for name in PIN_SETTINGS}

_PIN_VARIABLES = PIN_SETTINGS.values() + ["HOME", "NETRC"]

_CROSS = "_aarch64"  # The suffix of the repositories for cross builds.

_MAX_MANIFESTS = 1000  # Starlark has no while loop.

def _is_pinned(repository_ctx, has_lock_file):
    version = variable(repository_ctx, "HERMETIC_CUDA_VERSION") or repository_ctx.attr.hermetic_cuda_version
    return bool(has_lock_file or version)

def _pins_impl(repository_ctx):
    write(repository_ctx, "BUILD", "")
    if not _is_pinned(repository_ctx, repository_ctx.attr.lock_file):
        # `bazel sync` fetches every repository, so each group needs a file even when nothing is pinned.
        for group in ["core"] + PINNED_LIBRARIES + PINNED_TOOLS:
            write(repository_ctx, group + ".json", "{}")
            write(repository_ctx, group + _CROSS + ".json", "{}")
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
    repository_ctx.symlink(cudaconf, "cudaconf")  # The repositories that download run it to get logins.

    # Each run of cudaconf asks for one more manifest, until it has all that it needs.
    for _ in range(_MAX_MANIFESTS):
        result = repository_ctx.execute(command, environment = secret_environment(repository_ctx))

        # Fail the fetch rather than store the error, so that the next build tries again.
        if result.return_code:
            fail("\n\n" + result.stderr)
        pending_download = json.decode(result.stdout)
        if not pending_download:
            break
        download_manifest(repository_ctx, **pending_download)

_pins_repository = repository_rule(
    implementation = _pins_impl,
    attrs = dict(
        PIN_ATTRIBUTES,
        add_on = attr.string(doc = "The add-on to resolve, such as cudnn. Empty means CUDA itself."),
        lock_file = attr.label(allow_single_file = True, doc = "A file from `cudaconf lock`, if the user has one."),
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

    # BUILD lists the checksums, so that a repository which watches BUILD is refetched when an archive changes.
    checksums = "".join(["# " + archive["sha256"] + "\n" for archive in group.get("downloads", [])])
    exported = 'exports_files(glob(["BUILD", "archives/*/bin/*"], allow_empty = True))\n'
    write(repository_ctx, "BUILD", checksums + exported)
    return _reproducible(repository_ctx)

_GROUP_ATTRIBUTES = dict(DOWNLOAD_ATTRIBUTES, group = attr.label(doc = "The GROUP.json that lists the downloads."))

_archives_repository = repository_rule(implementation = _archives_impl, attrs = _GROUP_ATTRIBUTES)

def _library_impl(repository_ctx):
    group = _read_group(repository_ctx)
    write(repository_ctx, "BUILD", "")
    if not group:
        return None
    helper_program(repository_ctx, "cudaconf")
    lock = tracked(repository_ctx, repository_ctx.attr.lock)
    build_file = stock_template("library.BUILD", cuda = "@" + repository_ctx.attr.cuda_repository)
    templates = read_templates(repository_ctx, {"cuda/BUILD": build_file})
    _download(repository_ctx, group)
    write(repository_ctx, SETTINGS_FILE, json.encode({"format": 1}))
    generate(repository_ctx, [
        "--library=" + repository_ctx.attr.library,
        "--platform=" + group["platform"],
        "--repository=" + repository_ctx.attr.cuda_repository,
        "--lock={}".format(lock),
        "--archives={}".format(repository_ctx.path("archives")),
    ], watched = False)
    write_templates(repository_ctx, templates)
    return _reproducible(repository_ctx)

_library_repository = repository_rule(
    implementation = _library_impl,
    attrs = dict(
        _GROUP_ATTRIBUTES,
        cuda_repository = attr.string(doc = "The name of the CUDA repository that uses the library."),
        library = attr.string(doc = "The library's name, with _aarch64 for cross builds."),
        lock = attr.label(doc = "The lock.json that `cudaconf pins` wrote."),
    ),
)

def declare_pinned(name, lock_file, manifest_checksums, settings):
    """Declares all the repositories that a pinned toolkit may need.

    Args:
      name: The CUDA repository's name.
      lock_file: The user's label, or None.
      manifest_checksums: The checksum of CUDA's manifest, by release.
      settings: Values of PIN_ATTRIBUTES.
    """
    secrets = secret_attributes(settings)
    common = dict(settings, lock_file = lock_file, manifest_checksums = manifest_checksums, secrets = secrets)
    _pins_repository(name = name + "_pins", **common)
    for add_on in PINNED_ADD_ONS:
        _pins_repository(name = name + "_pins_" + add_on, add_on = add_on, **common)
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
                cuda_repository = name,
                secrets = secrets,
            )

def pinned_arguments(repository_ctx):
    """Fetches the core of a pinned toolkit. This can restart the rule.

    Args:
      repository_ctx: The CUDA repository's context.

    Returns:
      The flags that make cudaconf use the pinned toolkit, or [] if none is pinned.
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
