"""Builds the arguments of cudacc's verbs, and registers the actions. go/internal/cudacc/verbs implements the verbs."""

load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(":tools.bzl", "find_cuda")

_OUTPUT_TREE = "bazel-out/"

def _configuration_of(file):
    return file.path.split("/")[1]

def _map_paths(item):
    """Under path mapping, File.path has a neutral configuration name in a map_each. Gives strings the same name."""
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
    """Returns an Args of strings. Under path mapping, the paths in the strings are mapped as `output` is."""
    return ctx.actions.args().add_all(_mappable(words, output), map_each = _map_paths)

def long_arguments(ctx):
    """Returns an empty Args that Bazel moves to a response file if the command line gets too long."""
    return ctx.actions.args().use_param_file("@%s").set_param_file_format("multiline")

def list_file(ctx, flag):
    """Returns an empty Args whose items Bazel writes to a file, one on each line, and passes as --FLAG=FILE."""
    return ctx.actions.args().use_param_file("--" + flag + "=%s", use_always = True).set_param_file_format("multiline")

def compiler_arguments(ctx, command, output):
    """Returns the arguments that pass a command of the C++ toolchain to a verb.

    Args:
      ctx: The rule's context.
      command: The result of `host_command`.
      output: The verb's main output.

    Returns:
      An Args, to which the verb's other options can be added.
    """
    arguments = long_arguments(ctx).add(output, format = "--output=%s")
    arguments.add_all(
        "--cudacc-begin-flags",
        _mappable(command.flags, output),
        map_each = _map_paths,
        terminate_with = "--cudacc-end-flags",
    )

    # Before Bazel 7 an action cannot have both an `env` and the variables of --action_env.
    return arguments.add_all([name + "=" + value for name, value in command.env.items()], format_each = "--env=%s")

def compile_arguments(action):
    """Returns the `compiler_arguments` of an action that runs the verb `compile`, or None for any other action."""
    is_compile = action.mnemonic == "CudaCompile" and action.argv[1] == "compile"  # rules_cuda has that mnemonic too.
    return action.args[2] if is_compile else None

def run_compiler_verb(ctx, cudacc, verb, requirements, arguments, **action):
    """Registers an action in which cudacc runs compilers.

    Args:
      ctx: The rule's context.
      cudacc: The program.
      verb: Its first argument.
      requirements: The execution requirements of the C++ toolchain's command.
      arguments: A list of Args and strings.
      **action: As for ctx.actions.run.
    """

    # With this requirement, an interrupted build lets cudacc clean up before it is killed.
    requirements = requirements + ["supports-graceful-termination"]
    ctx.actions.run(
        executable = cudacc,
        arguments = [verb] + arguments,
        execution_requirements = {name: "" for name in requirements},
        use_default_shell_env = True,
        **action
    )

def run_verb(ctx, verb, arguments, **action):
    """Registers an action of cudacc in a rule that needs no C++ toolchain. `arguments` is a list of Args."""
    cudacc = find_cuda(ctx).internal.cudacc
    ctx.actions.run(executable = cudacc, arguments = [verb] + arguments, toolchain = CUDA_TOOLCHAIN_TYPE, **action)
