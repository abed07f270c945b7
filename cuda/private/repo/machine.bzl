"""What repository rules need to know of the machine and of the Bazel that runs them."""

def host_os(repository_ctx):
    """Returns "linux", "darwin" or "windows"."""
    name = repository_ctx.os.name.lower()
    return "windows" if name.startswith("windows") else "darwin" if name.startswith("mac") else "linux"

def host_cpu(repository_ctx):
    """Returns the processor as Go names it.

    Args:
      repository_ctx: The rule's context.

    Returns:
      "amd64", "arm64" or the system's own name.
    """
    name = getattr(repository_ctx.os, "arch", None)  # From Bazel 5.1.
    if not name:
        name = "amd64" if host_os(repository_ctx) == "windows" else repository_ctx.execute(["uname", "-m"]).stdout.strip()
    return {"aarch64": "arm64", "x86_64": "amd64"}.get(name, name)

def exe(repository_ctx, name):
    """Returns a program's file name."""
    return name + ".exe" if host_os(repository_ctx) == "windows" else name

def bazel_major():
    """Returns Bazel's major release. A build from source counts as the newest."""
    major = native.bazel_version.partition(".")[0]
    return int(major) if major.isdigit() else 999

def tracked(repository_ctx, label):
    """Returns a label's path, and refetches when that file changes. This can restart the rule.

    Args:
      repository_ctx: The rule's context.
      label: A source file.

    Returns:
      The path.
    """
    path = repository_ctx.path(label)
    if hasattr(repository_ctx, "watch"):
        repository_ctx.watch(path)
    return path

def watch(repository_ctx, paths):
    """Refetches the repository when one of the files or directory listings changes, on Bazel 7.1 and later.

    Args:
      repository_ctx: The rule's context.
      paths: Absolute paths.
    """
    if not hasattr(repository_ctx, "watch"):
        return
    repositories = str(repository_ctx.path(".").dirname) + "/"
    for name in paths:
        # Other repositories are followed through their labels.
        if not name.startswith(repositories):
            path = repository_ctx.path(name)
            if path.is_dir:
                path.readdir(watch = "yes")
            else:
                repository_ctx.watch(path)

def _plain(text):
    return text.strip().strip("\"'").strip()

def variable(repository_ctx, name):
    """Returns a variable without the blanks and quotes around it. The `environ` attribute beats the environment."""
    return _plain(getattr(repository_ctx.attr, "environ", {}).get(name, repository_ctx.os.environ.get(name, "")))

def is_on(repository_ctx, name, default = False):
    """Reads a variable that is a switch.

    Args:
      repository_ctx: The rule's context.
      name: The variable.
      default: The result if it is unset or empty.

    Returns:
      True or False.
    """
    value = variable(repository_ctx, name)
    if not value:
        return default
    if value.isdigit():
        return int(value.lstrip("0") or "0") != 0
    if value.lower() not in ["true", "yes", "y", "on", "false", "no", "n", "off"]:
        fail("error[bad-setting]: {}: {} is neither 1 nor 0.\n  Fix: Correct it, or leave it empty.".format(name, repr(value)))
    return value.lower() in ["true", "yes", "y", "on"]
