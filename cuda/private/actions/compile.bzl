"""The verbs `compile` and `check-header`, which compile one source or header."""

load(":archs.bzl", "predict_archs")
load(":cudacc.bzl", "compiler_arguments", "list_file")
load(":host_command.bzl", "CXX_COMPILE", "cc_action_name", "host_command")
load(":nvcc_defaults.bzl", "feature_off_flag", "nvcc_defaults_off")
load(":resources.bzl", "resources_for")
load(":split.bzl", "make_pieces", "run_on_source")
load(":tools.bzl", "wants_feature")

_FEATURE_FLAGS = {
    "cuda_device_debug": "--device-debug",
    "cuda_device_lto": "--lto",
    "cuda_line_info": "--line-info",
    "cuda_relaxed_constexpr": "--flag=--expt-relaxed-constexpr",
}

# The standards that Bazel's default toolchain passes before Bazel 8. The headers of CUDA 13 refuse both.
_OLD_DEFAULT_STANDARDS = ["c++0x", "c++14"]

def _header_lists(ctx, toolchain, headers, layers):
    """Returns the lists by which cudacc tells declared headers, the C++ toolchain's, and undeclared ones apart."""
    lists = {"declared-headers": headers}
    if layers:
        lists.update({"direct-headers": layers.direct, "own-headers": layers.own})
    of_toolchain = list_file(ctx, "toolchain-files")
    of_toolchain.add_all(toolchain.all_files, expand_directories = False)
    of_toolchain.add_all(toolchain.built_in_include_directories + ([toolchain.sysroot] if toolchain.sysroot else []))
    return [list_file(ctx, flag).add_all(files) for flag, files in lists.items()] + [of_toolchain]

def _standard_flags(tools):
    """Tells cudacc to drop the toolchain's default standard if the toolkit cannot use it. A later -std still holds."""
    if int(tools.cuda.version.partition(".")[0]) < 13:
        return []
    flags = host_command(tools.host, CXX_COMPILE).flags
    return ["--env=CUDACC_DEFAULT_STD=" + each for each in _OLD_DEFAULT_STANDARDS if "-std=" + each in flags]

def compile_settings(ctx, tools, headers, layers = None, archs = [], rdc = False, inputs = [], archs_origin = ""):
    """Gathers what all sources of a target are compiled with.

    Args:
      ctx: The rule's context.
      tools: The result of `find_tools`.
      headers: A depset of the headers that the sources may include.
      layers: Under `layering_check`, a struct with lists of the target's `own` headers and its `direct` dependencies'.
      archs: Architectures in place of the build's.
      rdc: Whether the device code is relocatable.
      inputs: Further files that the flags name.
      archs_origin: How error messages refer to the source of `archs`, if that is not the attribute.

    Returns:
      The `settings` that the other functions of this file take.
    """
    flags = [flag for feature, flag in _FEATURE_FLAGS.items() if wants_feature(ctx, feature)]
    flags += ["--flag=" + feature_off_flag(name) for name in nvcc_defaults_off(ctx)]
    flags.append("--archs=" + ",".join(archs) if archs else "--build-archs=" + tools.cuda.archs_flag)
    flags += ["--rdc"] if rdc else []
    flags += ["--archs-source=" + archs_origin] if archs_origin else []
    return struct(
        archs = archs,
        cuda_flags = flags + _standard_flags(tools),
        header_lists = _header_lists(ctx, tools.host.toolchain, headers, layers),
        headers = headers,
        inputs = inputs,
        tools = tools,
    )

def _new_job(ctx, settings, command, source, output, options = []):
    """Returns the arguments and inputs that all actions that read one source have in common."""
    internal = settings.tools.cuda.internal
    arguments = compiler_arguments(ctx, command, output)
    arguments.add(internal.probed, format = "--toolchain=%s")
    arguments.add("--source", source)
    if cc_action_name(source) == CXX_COMPILE:
        arguments.add_all(settings.cuda_flags + options)
        configuration, toolkit = internal.compile_configuration, internal.compile_files
    else:
        arguments.add(command.program, format = "--host-program=%s")
        configuration, toolkit = internal.link_configuration, depset()
    arguments.add_all(configuration + settings.inputs, format_each = "--also-reads=%s")
    return struct(
        arguments = [arguments] + settings.header_lists,
        cudacc = internal.cudacc,
        inputs = depset(
            [source] + configuration + settings.inputs,
            transitive = [settings.headers, toolkit, settings.tools.host.toolchain.all_files],
        ),
        output = output,
        requirements = command.requirements,
        source = source,
    )

def _write_output(ctx, job, cores, pieces = [], by_products = [], verb = "compile"):
    arguments = ctx.actions.args()
    arguments.add_all(pieces, format_each = "--piece=%s")
    arguments.add_all(by_products, format_each = "--by-product=%s")
    run_on_source(
        ctx,
        job,
        verb,
        arguments,
        outputs = [job.output] + by_products,
        inputs = pieces,
        mnemonic = "CudaCompile",
        progress_message = "Compiling " + job.source.short_path,
        resource_set = resources_for(ctx, cores) if cores else None,
    )

def declare_object(ctx, host, stem, has_coverage):
    """Declares the files that a compile makes.

    Args:
      ctx: The rule's context.
      host: The result of `find_host`.
      stem: The object's path in the package, without an extension.
      has_coverage: Whether the source is instrumented for coverage.

    Returns:
      A struct of `object`, `is_pic`, and `coverage_notes`, which is a list of one .gcno file or none.
    """
    is_pic = host.toolchain.needs_pic_for_dynamic_libraries(feature_configuration = host.features)
    stem += ".pic" if is_pic else ""
    return struct(
        coverage_notes = [ctx.actions.declare_file(stem + ".gcno")] if has_coverage else [],
        is_pic = is_pic,
        object = ctx.actions.declare_file(stem + (".obj" if host.is_msvc else ".o")),
    )

def make_object(ctx, settings, command, source, outputs):
    """Compiles a CUDA, C or assembly source to an object.

    Args:
      ctx: The rule's context.
      settings: The result of `compile_settings`.
      command: The C++ toolchain's command for the source.
      source: The file.
      outputs: The result of `declare_object`.
    """
    job = _new_job(ctx, settings, command, source, outputs.object)
    cores, pieces = None, []
    if cc_action_name(source) == CXX_COMPILE:
        archs = predict_archs(settings.tools.cuda, settings.archs, command.flags)
        cores = archs.cores
        if archs.names and not settings.tools.host.is_msvc and not wants_feature(ctx, "cuda_whole_compile"):
            cores, pieces = 1, make_pieces(ctx, settings.tools.cuda, job, archs.names, settings.inputs)
    _write_output(ctx, job, cores, pieces, outputs.coverage_notes)

def make_device_code(ctx, settings, command, source, output, format):
    """Compiles the device code of a source to a `format` such as "ptx". The other arguments are as in `make_object`."""
    cores = predict_archs(settings.tools.cuda, settings.archs, command.flags).cores if format == "fatbin" else 1
    _write_output(ctx, _new_job(ctx, settings, command, source, output, ["--emit=" + format]), cores)

def check_header(ctx, settings, command, header, output):
    """Compiles a header on its own, as CUDA. The arguments are as in `make_object`."""
    job = _new_job(ctx, settings, command, header, output, ["--flag=-xc++-header"])
    _write_output(ctx, job, cores = 1, verb = "check-header")
