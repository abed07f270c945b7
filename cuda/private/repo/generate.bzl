"""The steps that the CUDA and SYCL repository rules share: recording the settings, and running `cudaconf generate`."""

load(":generated.bzl", "LIST_ATTRIBUTES", "WITHHELD")
load(":helper.bzl", "HELPER", "helper_is_obtainable", "helper_program")
load(":machine.bzl", "exe", "host_os", "watch")
load(":secrets.bzl", "is_secret")
load(":templates.bzl", "write")

SETTINGS_FILE = "settings.json"

def _attribute_text(value):
    if type(value) == "bool":
        return "1" if value else ""
    return "\n".join(value) if type(value) == "list" else value

def _without_secrets(texts):
    return {name: WITHHELD if is_secret(name, text) else text for name, text in texts.items()}

def write_settings(repository_ctx, variables, attributes, repository = "", switches = None):
    """Writes the rule's attributes and variables to settings.json, which cudaconf and later the doctor read.

    Args:
      repository_ctx: The rule's context.
      variables: The names of the variables that are read.
      attributes: The names of the attributes.
      repository: The name that messages give the repository, if that is not local_config_cuda.
      switches: What `decide_switches` returned, for the CUDA repository.
    """
    texts = {name: _attribute_text(getattr(repository_ctx.attr, name)) for name in attributes}
    texts.update({name: "0" for name in (switches.switched_off if switches else [])})

    # Before Bazel 7.1 a rule cannot watch the toolkit, so only actions that declare its files notice an edit.
    if not hasattr(repository_ctx, "watch") and texts.get("declare_toolkit") == "":
        texts["declare_toolkit"] = "1"
    read = {name.upper(): True for name in variables}
    environment = dict(repository_ctx.os.environ, **getattr(repository_ctx.attr, "environ", {}))

    # Other variables keep their names, so that cudaconf spots misspellings. Their values could be secrets.
    kept = {name: value if name.upper() in read else "" for name, value in environment.items()}
    write(repository_ctx, SETTINGS_FILE, json.encode({
        "attributes": _without_secrets(texts),
        "decided": switches.values if switches else {},
        "directory": str(getattr(repository_ctx, "workspace_root", None) or environment.get("PWD", "")),
        "format": 1,
        "prefers_local_toolkit": bool(switches and switches.prefers_local_toolkit),
        "repository": repository,
        "variables": _without_secrets(kept),
    }))

def generate(repository_ctx, arguments = [], watched = True):
    """Runs `cudaconf generate` in the repository.

    Args:
      repository_ctx: The rule's context.
      arguments: Further flags.
      watched: Whether cudaconf reads files outside the repository, whose changes must cause a refetch.

    Returns:
      A struct of the template `substitutions`, and the `driver_platform` that runs the compilers: "linux_amd64".
    """
    cudaconf = helper_program(repository_ctx, "cudaconf")
    command = [cudaconf, "generate", "--defer-errors", "--settings", SETTINGS_FILE, "--out", "."]
    if watched:
        # In the output base, cudaconf's cache outlasts `bazel clean` and the server, but not `bazel clean --expunge`.
        output_base = repository_ctx.path(".").dirname.dirname
        command += ["--remember", "{}/cuda_configure/{}".format(output_base, repository_ctx.name)]
    result = repository_ctx.execute(command + arguments)
    if result.return_code:
        fail("{} failed with status {}:\n{}".format(cudaconf, result.return_code, result.stderr))
    generated = json.decode(result.stdout)
    if result.stderr:
        print("\n" + result.stderr.rstrip())  # buildifier: disable=print
    if watched:
        watch(repository_ctx, generated["watch"], generated["watch_trees"])
    for name in generated.get("watch_variables", []) if hasattr(repository_ctx, "getenv") else []:
        repository_ctx.getenv(name)
    return struct(substitutions = generated["substitutions"], driver_platform = generated["driver_platform"])

def apply_off(repository_ctx, plan_file):
    """Writes the repository for a back end that is switched off, from a checked-in plan, so that no Go is needed.

    Args:
      repository_ctx: The rule's context.
      plan_file: A JSON file with a plan for each system. macOS and Windows list only the substitutions that differ
        from Linux's.

    Returns:
      A struct like that of `generate`.
    """
    plans = json.decode(repository_ctx.read(plan_file))
    plan = plans[host_os(repository_ctx)]
    for path, text in plan["files"].items():
        write(repository_ctx, path, text)
    for path, target in plan["aliases"].items():
        repository_ctx.symlink(repository_ctx.path(target), path)
    return struct(substitutions = dict(plans["linux"]["substitutions"], **plan["substitutions"]), driver_platform = "")

def link_driver(repository_ctx, dirs, generated, on):
    """Links cudacc into each directory that has a configuration for it.

    Args:
      repository_ctx: The rule's context.
      dirs: The directories.
      generated: What `generate` or `apply_off` returned.
      on: Whether the back end is switched on. If not, an empty file takes cudacc's place.
    """
    for dir in dirs:
        path = dir + "/cudacc" + generated.substitutions["%{exe}"]
        if on:
            repository_ctx.symlink(helper_program(repository_ctx, "cudacc", generated.driver_platform), path)
        else:
            repository_ctx.file(path, "")

def as_lists(settings):
    """Lets a list attribute be given as one string."""
    lists = {key: [value] for key, value in settings.items() if key in LIST_ATTRIBUTES and type(value) == "string"}
    return dict(settings, **lists)

def doctor_program(repository_ctx, on):
    """Returns the label of cudaconf for //:doctor, or None if CUDA is off and cudaconf cannot be built."""
    if on or helper_is_obtainable(repository_ctx):
        return str(Label("@{}//:{}".format(HELPER, exe(repository_ctx, "cudaconf"))))
    return None
