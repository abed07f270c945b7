"""`cuda_common`: the compile and link actions of our rules, for the authors of other rules."""

load("//cuda/private/actions:compile.bzl", "compile_settings", "declare_object", "make_device_code", "make_object")
load("//cuda/private/actions:host_command.bzl", "CXX_COMPILE", "cc_action_name", "host_command")
load("//cuda/private/actions:link.bzl", "device_link")
load("//cuda/private/actions:tools.bzl", "RULE_TOOLCHAINS", "find_tools")
load("//cuda/private/rules/linking:inputs.bzl", "mark_as_cuda")
load("//cuda/private/util:cc_toolchain.bzl", "TOOLCHAIN_ATTRS")

def _command(ctx, host, source, output, context, copts, **variables):
    action_name = cc_action_name(source)
    language_flags = {CXX_COMPILE: host.cxxopts, "c-compile": ctx.fragments.cpp.conlyopts}.get(action_name, [])
    system_dirs = [context.system_includes, getattr(context, "external_includes", depset())]
    return host_command(
        host,
        action_name,
        source_file = source.path,
        output_file = output.path,
        user_compile_flags = host.copts + language_flags + copts,
        include_directories = context.includes,
        quote_include_directories = context.quote_includes,
        system_include_directories = depset(transitive = system_dirs),
        framework_include_directories = context.framework_includes,
        preprocessor_defines = depset(transitive = [context.defines, context.local_defines]),
        **variables
    )

def _compile(ctx, tools, source, stem, context, copts = [], archs = [], rdc = False, inputs = [], origin = ""):
    """Compiles a CUDA, C or assembly source to one object, which serves programs and shared libraries alike.

    Args:
      ctx: The rule's context.
      tools: The result of `find_tools`.
      source: The file.
      stem: The object's path in the package, without an extension. Below _objs/NAME, ".cu" is added to it.
      context: The CompilationContext of the source: its headers, include directories and defines.
      copts: Flags for the host compiler, nvcc or clang, one word each. By default there are none.
      archs: Architectures such as ["sm_80"]. By default, the build's.
      rdc: Whether the device code is relocatable. By default it is not.
      inputs: Further files that the flags name. By default there are none.
      origin: How error messages refer to the source of `archs`. By default, as the target's attribute.

    Returns:
      A struct of `object`, and `coverage_notes`, a list of files.
    """
    outputs = declare_object(ctx, tools.host, mark_as_cuda(ctx, stem), ctx.coverage_instrumented())
    variables = {"use_pic": outputs.is_pic}
    for notes in outputs.coverage_notes:
        variables["variables_extension"] = {"gcov_gcno_file": notes.path}
    options = dict(archs = archs, archs_origin = origin, inputs = inputs, rdc = rdc)
    settings = compile_settings(ctx, tools, context.headers, **options)
    command = _command(ctx, tools.host, source, outputs.object, context, copts, **variables)
    make_object(ctx, settings, command, source, outputs)
    return struct(object = outputs.object, coverage_notes = outputs.coverage_notes)

def _compile_device_code(ctx, tools, source, output, format, context, copts = [], archs = [], inputs = []):
    """Compiles the device code of a CUDA source to a file that the driver API or OptiX loads.

    Args:
      ctx: The rule's context.
      tools: The result of `find_tools`.
      source: The file.
      output: The file to make.
      format: "ptx", "cubin", "fatbin" or "optixir".
      context: As for `compile`.
      copts: As for `compile`.
      archs: As for `compile`.
      inputs: As for `compile`.
    """
    settings = compile_settings(ctx, tools, context.headers, archs = archs, inputs = inputs)
    make_device_code(ctx, settings, _command(ctx, tools.host, source, output, context, copts), source, output, format)

cuda_common = struct(
    attrs = TOOLCHAIN_ATTRS,
    toolchains = RULE_TOOLCHAINS,
    find_tools = find_tools,
    compile = _compile,
    compile_device_code = _compile_device_code,
    device_link = device_link,
)
