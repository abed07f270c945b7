"""Runs a verb of cudacc. go/internal/cudacc/verbs has the other side of each."""

load("@cuda_configure_support//:cc.bzl", "cc")

CXX_COMPILE = "c++-compile"

_OUTPUT_TREE = "bazel-out/"

# A C++ toolchain that compiles kernels itself, as rules_ml_toolchain's does, has this for its own way to the headers.
_NO_CUDA_HEADERS = "-nocudainc"

def _without(flags, skipped, of_user):
    starts = tuple([flag for flag in skipped if flag.endswith("=")])
    return [flag for flag in flags if flag in of_user or not (flag in skipped or flag.startswith(starts))]

def _toolchain_command(host, action, variables):
    values = cc.common.create_compile_variables(
        cc_toolchain = host.toolchain,
        feature_configuration = host.features,
        **variables
    )
    which = dict(feature_configuration = host.features, action_name = action)
    return dict(
        program = cc.common.get_tool_for_action(**which),
        flags = cc.common.get_memory_inefficient_command_line(variables = values, **which),
        env = cc.common.get_environment_variables(variables = values, **which),
        requirements = cc.common.get_execution_requirements(**which),
    )

def host_command(host, action, **variables):
    """Returns the command that the C++ toolchain would run.

    Args:
      host: What `find_host` returned.
      action: Such as "c-compile".
      **variables: As for cc_common.create_compile_variables.

    Returns:
      A struct of `program`, `flags`, `env` and `requirements`.
    """
    command = _toolchain_command(host, action, variables)
    if host.skipped_flags or _NO_CUDA_HEADERS in command["flags"]:
        skipped = host.skipped_flags + [_NO_CUDA_HEADERS]
        command["flags"] = _without(command["flags"], skipped, variables.get("user_compile_flags", []))
    return struct(**command)

def adopted_command(host, action, argv, source, output, notes):
    """Completes a command line that Bazel made for one of its own compiles.

    Args:
      host: What `find_host` returned.
      action: Such as "c-compile".
      argv: The program and its flags.
      source: The file that it compiles.
      output: The file that it makes.
      notes: A .gcno file if it must measure coverage, or None.

    Returns:
      A struct like that of `host_command`.
    """
    files = dict(source_file = source.path, output_file = output.path)
    bare = _toolchain_command(host, action, files)
    flags = argv[1:]
    if _NO_CUDA_HEADERS in bare["flags"] and _NO_CUDA_HEADERS in flags:
        flags.remove(_NO_CUDA_HEADERS)
    if notes:
        measuring = _toolchain_command(host, action, dict(files, variables_extension = {"gcov_gcno_file": notes.path}))
        flags = [flag for flag in measuring["flags"] if flag not in bare["flags"] and flag not in flags] + flags
    return struct(**dict(bare, program = argv[0], flags = flags))

def sourceless_command(host, flags = []):
    """Returns the command of a C++ compile, with --copt and --cxxopt and without any files."""
    return host_command(host, CXX_COMPILE, user_compile_flags = host.copts + host.cxxopts + flags)

def _configuration_of(file):
    return file.path.split("/")[1]

def _with_mapped_paths(item):
    """Under path mapping, a File's path has a neutral configuration in here. Paths in strings must follow it."""
    configuration = _configuration_of(item.output)
    if configuration == item.configuration:
        return list(item.words)
    mapped = []
    for word in item.words:
        parts = word.split(_OUTPUT_TREE)
        rest = [configuration + "/" + part.partition("/")[2] for part in parts[1:]]
        mapped.append(_OUTPUT_TREE.join(parts[:1] + rest))
    return mapped

def _mappable(words, output):
    return [struct(words = tuple(words), output = output, configuration = _configuration_of(output))]

def mapped_arguments(ctx, words, output):
    """Returns an Args of words that hold paths, and that follow `output` under path mapping."""
    return ctx.actions.args().add_all(_mappable(words, output), map_each = _with_mapped_paths)

def new_arguments(ctx, command, output):
    """Returns the arguments that every verb has.

    Args:
      ctx: The rule's context.
      command: What `host_command` returned.
      output: The verb's main output.

    Returns:
      An Args, to which the verb's own can be added.
    """
    arguments = ctx.actions.args()
    arguments.use_param_file("@%s")
    arguments.set_param_file_format("multiline")
    arguments.add(output, format = "--output=%s")
    arguments.add_all(
        "--cudacc-begin-flags",
        _mappable(command.flags, output),
        map_each = _with_mapped_paths,
        terminate_with = "--cudacc-end-flags",
    )

    # Before Bazel 7 an action cannot have both variables of its own and those of --action_env.
    arguments.add_all([name + "=" + value for name, value in command.env.items()], format_each = "--env=%s")
    return arguments

def compile_arguments(action):
    """Returns the Args that say how an action of the verb `compile` compiles, or None for any other action."""
    is_ours = action.mnemonic == "CudaCompile" and action.argv[1] == "compile"  # rules_cuda has that mnemonic too.
    return action.args[2] if is_ours else None

def list_file(ctx, flag):
    """Returns an Args whose items Bazel writes to a file, one on each line, and passes as --FLAG=FILE.

    Args:
      ctx: The rule's context.
      flag: The flag's name.

    Returns:
      The Args.
    """
    items = ctx.actions.args()
    items.use_param_file("--" + flag + "=%s", use_always = True)
    items.set_param_file_format("multiline")
    return items

def run_verb(ctx, cudacc, verb, command, arguments, **action):
    """Registers the action.

    Args:
      ctx: The rule's context.
      cudacc: The program.
      verb: Its first argument.
      command: What `host_command` returned.
      arguments: A list of Args.
      **action: As for ctx.actions.run.
    """

    # An interrupted build then asks cudacc to stop, rather than killing it before it has cleaned up.
    requirements = command.requirements + ["supports-graceful-termination"]
    ctx.actions.run(
        executable = cudacc,
        arguments = [verb] + arguments,
        execution_requirements = {name: "" for name in requirements},
        use_default_shell_env = True,
        **action
    )
