"""Works out the command that the C++ toolchain would run for a source. cudacc derives nvcc's or clang's from it."""

load("@cuda_configure_support//:cc.bzl", "cc")

CXX_COMPILE = "c++-compile"

# A source with any other extension is compiled as CUDA.
_HOST_ACTIONS = {"S": "preprocess-assemble", "asm": "assemble", "c": "c-compile", "s": "assemble"}

# A C++ toolchain that compiles kernels itself, such as rules_ml_toolchain's, passes this and its own CUDA headers.
_NO_CUDA_HEADERS = "-nocudainc"

def cc_action_name(source):
    """Returns the name of the C++ toolchain's action whose flags a source gets, such as "c-compile"."""
    return _HOST_ACTIONS.get(source.extension, CXX_COMPILE)

def _variables(host, **variables):
    return cc.common.create_compile_variables(
        cc_toolchain = host.toolchain,
        feature_configuration = host.features,
        **variables
    )

def _toolchain_flags(host, action_name, variables):
    action = dict(feature_configuration = host.features, action_name = action_name)
    return cc.common.get_memory_inefficient_command_line(variables = variables, **action)

def _command(host, action_name, variables, flags, program = None):
    action = dict(feature_configuration = host.features, action_name = action_name)
    return struct(
        program = program or cc.common.get_tool_for_action(**action),
        flags = flags,
        env = cc.common.get_environment_variables(variables = variables, **action),
        requirements = cc.common.get_execution_requirements(**action),
    )

def _without(flags, skipped, user_flags):
    prefixes = tuple([flag for flag in skipped if flag.endswith("=")])
    return [flag for flag in flags if flag in user_flags or not (flag in skipped or flag.startswith(prefixes))]

def host_command(host, action_name, **variables):
    """Returns the command that the C++ toolchain would run.

    Args:
      host: The result of `find_host`.
      action_name: Such as "c-compile".
      **variables: As for cc_common.create_compile_variables.

    Returns:
      A struct of `program`, `flags`, `env` and `requirements`, which are execution requirements.
    """
    values = _variables(host, **variables)
    flags = _toolchain_flags(host, action_name, values)
    if host.skipped_flags or _NO_CUDA_HEADERS in flags:
        flags = _without(flags, host.skipped_flags + [_NO_CUDA_HEADERS], variables.get("user_compile_flags", []))
    return _command(host, action_name, values, flags)

def command_without_source(host, flags = []):
    """Returns the `host_command` of a C++ compile that has --copt, --cxxopt and `flags`, and names no file."""
    return host_command(host, CXX_COMPILE, user_compile_flags = host.copts + host.cxxopts + flags)

def command_from_argv(host, argv, source, output, coverage_notes):
    """Adds the environment and requirements to a command line that Bazel made for one of its own compiles.

    Args:
      host: The result of `find_host`.
      argv: The program and its flags.
      source: The file to compile.
      output: The file to make.
      coverage_notes: The .gcno file to write, or None to add no instrumentation.

    Returns:
      A struct like that of `host_command`.
    """
    action_name, flags = cc_action_name(source), argv[1:]
    files = dict(source_file = source.path, output_file = output.path)
    values = _variables(host, **files)
    if _NO_CUDA_HEADERS in flags and _NO_CUDA_HEADERS in _toolchain_flags(host, action_name, values):
        flags.remove(_NO_CUDA_HEADERS)
    if coverage_notes:
        with_coverage = _variables(host, variables_extension = {"gcov_gcno_file": coverage_notes.path}, **files)
        present = _toolchain_flags(host, action_name, values) + flags
        flags = [flag for flag in _toolchain_flags(host, action_name, with_coverage) if flag not in present] + flags
    return _command(host, action_name, values, flags, argv[0])
