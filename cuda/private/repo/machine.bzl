"""Lets repository rules inspect the machine, Bazel's release and the environment, and watch files."""

load(":generated.bzl", "SWITCH_WORDS")

def host_os(repository_ctx):
    """Returns the operating system as Go names it.

    Args:
      repository_ctx: The rule's context.

    Returns:
      "linux", "darwin" or "windows".
    """
    name = repository_ctx.os.name.lower()
    if name.startswith("windows"):
        return "windows"
    return "darwin" if name.startswith("mac") else "linux"

def host_cpu(repository_ctx):
    """Returns the processor as Go names it.

    Args:
      repository_ctx: The rule's context.

    Returns:
      "amd64", "arm64" or the system's own name.
    """
    name = getattr(repository_ctx.os, "arch", None)  # From Bazel 5.1.
    if not name and host_os(repository_ctx) == "windows":
        return "amd64"
    name = name or repository_ctx.execute(["uname", "-m"]).stdout.strip()
    return {"aarch64": "arm64", "x86_64": "amd64"}.get(name, name)

def exe(repository_ctx, name):
    """Returns a program's file name, which on Windows ends in .exe."""
    return name + ".exe" if host_os(repository_ctx) == "windows" else name

def bazel_major():
    """Returns Bazel's major release. A build from source counts as the newest."""
    major = native.bazel_version.partition(".")[0]
    return int(major) if major.isdigit() else 999

def tracked(repository_ctx, label):
    """Returns a label's path, and refetches the repository when the file changes. This can restart the rule.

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

def watch(repository_ctx, paths, trees):
    """Refetches the repository when one of the files or directory listings changes, on Bazel 7.1 and later.

    Args:
      repository_ctx: The rule's context.
      paths: Absolute paths.
      trees: Directories to watch recursively.
    """
    if not hasattr(repository_ctx, "watch"):
        return
    repositories = str(repository_ctx.path(".").dirname) + "/"
    for name in paths:
        # Files of other repositories are watched through their labels.
        if not name.startswith(repositories):
            path = repository_ctx.path(name)
            if path.is_dir:
                path.readdir(watch = "yes")
            else:
                repository_ctx.watch(path)
    for name in trees:
        if not name.startswith(repositories):
            repository_ctx.watch_tree(name)

def _unquote(text):
    return text.strip().strip("\"'").strip()

def variable(repository_ctx, name):
    """Returns a variable without the blanks and quotes around it. The `environ` attribute beats the environment."""
    return _unquote(getattr(repository_ctx.attr, "environ", {}).get(name, repository_ctx.os.environ.get(name, "")))

def parse_switch(text):
    """Parses an on/off value, such as 1, 0, true or no. SWITCH_WORDS is generated from cudaconf's own list.

    Args:
      text: What the user wrote.

    Returns:
      True or False, or None if it is neither.
    """
    if text.isdigit():
        return text.strip("0") != ""
    return SWITCH_WORDS.get(text.lower())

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
    on = parse_switch(value)
    if on == None:
        message = "error[bad-setting]: {}: {} is neither 1 nor 0.\n  Fix: Correct it, or leave it empty."
        fail(message.format(name, repr(value)))
    return on
