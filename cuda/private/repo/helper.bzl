"""Provides the "helper": the Go programs cudaconf and cudacc.

A release archive has them prebuilt, and a source checkout compiles them while fetching. They have a repository of their
own, so that a change to a CUDA setting does not compile them again.
"""

load(":go_modules.bzl", "download_modules")
load(":machine.bzl", "exe", "host_cpu", "host_os", "tracked")
load(":support.bzl", "SUPPORT", "support_repository")

HELPER = "cuda_configure_helper"

# Actions may run on a different platform than Bazel does, so each of these has a repository with its own cudacc.
_PLATFORMS = ["darwin_amd64", "linux_amd64", "linux_arm64", "windows_amd64"]

_MAX_PACKAGE_DEPTH = 8  # Starlark has no recursion, so the directory walk needs a bound.

_TEMPORARY_CACHES = "caches"

NO_GO = """error[go-not-found]: cuda_configure was pinned by its source, so its helper must be compiled,
  and there is no Go.
  Looked for go in: {}
  Fix: Pin a release archive, which holds the compiled helper. Or install Go 1.24 or later,
  or name an SDK: cuda_configure(go_sdk = "@go_sdk//:ROOT")."""

_NOT_BUILT = """error[helper-not-built]: {} could not compile {}:
{}
  Fix: Use Go 1.24 or later, or pin a release archive, which needs no Go."""

def _source_root(repository_ctx):
    return repository_ctx.path(Label("//:go.mod")).realpath.dirname

def _host_platform(repository_ctx):
    return host_os(repository_ctx) + "_" + host_cpu(repository_ctx)

def _program_file(name, platform):
    return name + ".exe" if platform.startswith("windows") else name

def helper_program(repository_ctx, name, platform = ""):
    """Returns the path of cudaconf or cudacc, fetching the helper's repository.

    Args:
      repository_ctx: The rule's context.
      name: "cudaconf" or "cudacc".
      platform: The platform that will run the program, such as "linux_arm64". Defaults to this machine's.

    Returns:
      The path.
    """
    host = _host_platform(repository_ctx)
    repository = HELPER + "_" + platform if platform in _PLATFORMS and platform != host else HELPER
    build_file = tracked(repository_ctx, Label("@{}//:BUILD.bazel".format(repository)))
    return build_file.dirname.get_child(_program_file(name, platform or host))

def helper_is_obtainable(repository_ctx):
    """Returns whether the helper is prebuilt or Go is installed, without running Go. This can restart the rule."""
    has_go_sdk = bool(repository_ctx.read(tracked(repository_ctx, Label("@{}//:go_sdk.txt".format(SUPPORT)))))
    is_prebuilt = _source_root(repository_ctx).get_child("bin").exists
    return has_go_sdk or is_prebuilt or repository_ctx.which(exe(repository_ctx, "go")) != None

def _watch_sources(repository_ctx, root):
    """Makes an edit to the Go sources rebuild the helper. This can restart the rule, so call it before slow work."""
    if hasattr(repository_ctx, "watch_tree"):
        repository_ctx.watch_tree(repository_ctx.path(Label("//:go.mod")).dirname.get_child("go"))
        return
    packages = ["go/cmd", "go/internal"]
    for _ in range(_MAX_PACKAGE_DEPTH):
        below = []
        for package in packages:
            for entry in repository_ctx.path("{}/{}".format(root, package)).readdir():
                name = entry.basename
                if name.endswith((".go", ".bazel")) and not name.endswith("_test.go"):
                    repository_ctx.path(Label("//{}:{}".format(package, name)))
                elif "." not in name:  # Bazel before 7.1 has no is_dir.
                    below.append(package + "/" + name)
        packages = below

def _find_go(repository_ctx):
    name, sdk = exe(repository_ctx, "go"), repository_ctx.attr.go_sdk
    if not sdk:
        return repository_ctx.which(name) or fail(NO_GO.format("PATH=" + repository_ctx.os.environ.get("PATH", "")))
    marker = repository_ctx.path(Label(sdk))
    go = marker if marker.basename == name else marker.dirname.get_child("bin").get_child(name)
    return go if go.exists else fail(NO_GO.format("{} (from the attribute go_sdk)".format(go.dirname)))

def _run_go(repository_ctx, command, environment, root):
    """Returns Go's errors, or "". HOME may be unset or read-only, so a failure is retried with temporary caches."""
    environment = dict(environment)
    errors = []
    for cache in ["", "GOCACHE", "GOMODCACHE"]:
        if cache:
            environment[cache] = str(repository_ctx.path(_TEMPORARY_CACHES + "/" + cache))
        result = repository_ctx.execute(command, environment = environment, working_directory = str(root))
        if not result.return_code:
            return ""
        errors.append(result.stderr or "Go exited with status {}.".format(result.return_code))
    return "".join(depset(errors).to_list())

def _provide_modules(repository_ctx, go, environment, root, packages):
    """Downloads the modules unless Go's cache has them. Returns an environment that keeps Go off the network."""
    offline = dict(environment, GONOPROXY = "none", GOPROXY = "off")
    if not _run_go(repository_ctx, [go, "list", "-buildvcs=false", "-deps"] + packages, offline, root):
        return offline
    goproxy = repository_ctx.execute([go, "env", "GOPROXY"], environment = dict(environment, GOTOOLCHAIN = "local"))
    directory = str(repository_ctx.path(_TEMPORARY_CACHES + "/modules"))
    download_modules(repository_ctx, go, root, goproxy.stdout, directory)
    return dict(offline, GOPROXY = "file:///" + directory.lstrip("/"))

def _compile(repository_ctx, root, platform, programs):
    _watch_sources(repository_ctx, root)
    go = _find_go(repository_ctx)
    system, _, cpu = repository_ctx.attr.platform.partition("_")
    environment = {"CGO_ENABLED": "0", "GOARCH": cpu, "GOFLAGS": "", "GOOS": system, "GOROOT": "", "GOWORK": "off"}
    environment = _provide_modules(repository_ctx, go, environment, root, ["./go/cmd/" + name for name in programs])
    for step, name in enumerate(programs):
        progress = "Compiling {} from source, once ({} of {})".format(name, step + 1, len(programs))
        repository_ctx.report_progress(progress)
        output = repository_ctx.path(_program_file(name, platform))
        command = [go, "build", "-modcacherw", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output]
        errors = _run_go(repository_ctx, command + ["./go/cmd/" + name], environment, root)
        if errors:
            fail(_NOT_BUILT.format(go, name, errors))
    repository_ctx.delete(_TEMPORARY_CACHES)

def _helper_impl(repository_ctx):
    root = _source_root(repository_ctx)
    platform = repository_ctx.attr.platform or _host_platform(repository_ctx)
    programs = ["cudacc"] if repository_ctx.attr.platform else ["cudacc", "cudaconf"]
    files = [_program_file(name, platform) for name in programs]
    if root.get_child("bin").get_child(platform).exists:
        for file in files:
            # Through a label, so that pinning another release refetches this repository.
            repository_ctx.symlink(tracked(repository_ctx, Label("//:bin/{}/{}".format(platform, file))), file)
    else:
        _compile(repository_ctx, root, platform, programs)

    # Other repositories watch BUILD.bazel, since Bazel would hash the large programs again for each of them.
    hashes = [hash(repository_ctx.read(file)) for file in files]
    repository_ctx.file("BUILD.bazel", "# {}\nexports_files({})\n".format(hashes, files), executable = False)

_helper_repository = repository_rule(
    doc = "Holds cudaconf and cudacc for this machine, or only cudacc for another platform.",
    implementation = _helper_impl,
    attrs = {
        "go_sdk": attr.string(doc = "A label in the Go SDK, as text so that it is fetched lazily. Empty means PATH."),
        "platform": attr.string(doc = "The platform that will run cudacc, as OS_CPU. Empty means this machine's."),
    },
)

def helper_repositories(go_sdk):
    """Declares the helper's repository for each platform, and @cuda_configure_support.

    Args:
      go_sdk: The absolute label that the user gave, or "".
    """
    support_repository(name = SUPPORT, go_sdk = go_sdk)
    _helper_repository(name = HELPER, go_sdk = go_sdk)
    for platform in _PLATFORMS:
        _helper_repository(name = HELPER + "_" + platform, go_sdk = go_sdk, platform = platform)

def declare_helper(go_sdk):
    """Calls `helper_repositories` from WORKSPACE, unless an earlier macro has done so.

    Args:
      go_sdk: The label that the user gave, or None.
    """
    if not native.existing_rule(HELPER):
        label = str(go_sdk or "")
        helper_repositories("@" + label if label.startswith("//") else label)
