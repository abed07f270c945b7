"""The verbs `device-link`, `link-guard` and `unhide`, which make inputs for the host link."""

load(":cudacc.bzl", "compiler_arguments", "long_arguments", "run_compiler_verb")
load(":host_command.bzl", "command_without_source")
load(":tools.bzl", "wants_feature")

def _run(ctx, tools, verb, files, output, linkopts = [], options = [], inputs = depset(), **action):
    internal = tools.cuda.internal

    # cudacc picks what applies from the build's flags, but passes on every flag between these marks.
    marked = ["--cudacc-begin-linkopts"] + linkopts + ["--cudacc-end-linkopts"] if linkopts else []
    command = command_without_source(tools.host, marked)
    arguments = compiler_arguments(ctx, command, output)
    arguments.add(internal.probed, format = "--toolchain=%s")
    arguments.add_all(files, format_each = "--input=%s", uniquify = True)
    run_compiler_verb(
        ctx,
        internal.cudacc,
        verb,
        command.requirements,
        [arguments] + options,
        inputs = depset(files + internal.link_configuration, transitive = [inputs, tools.host.toolchain.all_files]),
        outputs = [output],
        **action
    )

def device_link(ctx, tools, files, output, linkopts = [], of_shared_libraries = [], inputs = []):
    """Links the relocatable device code in some files. Code that already had a device link is left out.

    Args:
      ctx: The rule's context.
      tools: The result of `find_tools`.
      files: A list of objects and archives, and of shared libraries that may have linked some of them already.
      output: The object to make. It precedes the files in the host link, and is empty if they need no device link.
      linkopts: Flags of the device link, such as ["-Xnvlink", "-v"]. By default there are none.
      of_shared_libraries: Objects that reach the program through shared libraries, which this link cannot serve.
      inputs: Further files that the flags name.
    """
    options = long_arguments(ctx).add_all(["--device-debug"] if wants_feature(ctx, "cuda_device_debug") else [])
    options.add_all(of_shared_libraries, format_each = "--of-shared-library=%s", uniquify = True)
    _run(
        ctx,
        tools,
        "device-link",
        files,
        output,
        linkopts = linkopts,
        options = [options],
        inputs = depset(inputs + of_shared_libraries, transitive = [tools.cuda.internal.link_files]),
        mnemonic = "CudaDeviceLink",
        progress_message = "Linking the device code of %{label}",
    )

def link_guard(ctx, tools, objects, output):
    """Makes an archive that stops the host link with a clear message if the objects have had no device link."""
    progress = dict(mnemonic = "CudaLinkGuard", progress_message = "Guarding the device link of %{label}")
    _run(ctx, tools, "link-guard", objects, output, **progress)

def unhide(ctx, cudacc, archive, output):
    """Copies an archive, and gives its hidden functions default visibility."""
    ctx.actions.run(
        executable = cudacc,
        arguments = ["unhide", ctx.actions.args().add("--input", archive).add("--output", output)],
        inputs = [archive],
        outputs = [output],
        mnemonic = "CudaUnhide",
        progress_message = "Exporting the functions of " + archive.basename,
    )
