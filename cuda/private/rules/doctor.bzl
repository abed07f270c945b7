"""Makes `cudaconf doctor` a target that runs with the repository's own settings."""

_NO_HELPER = ("The doctor has to be compiled, and there is no Go on PATH. " +
              "Install Go, or pin a release archive of cuda_configure.")

def _cudacc_beside(cudaconf):
    return Label(str(cudaconf).replace(":cudaconf", ":cudacc")) if cudaconf else None

def _doctor_impl(ctx):
    files = list(ctx.files.data)
    if ctx.file.cudaconf:
        program = ctx.actions.declare_file(ctx.label.name + ctx.attr.exe)
        ctx.actions.symlink(output = program, target_file = ctx.file.cudaconf, is_executable = True)

        # The trial compile runs the cudacc beside cudaconf. On Windows these links are copies, so both are needed.
        files.append(ctx.actions.declare_file("cudacc" + ctx.attr.exe))
        ctx.actions.symlink(output = files[-1], target_file = ctx.file._cudacc, is_executable = True)
    else:
        program = ctx.actions.declare_file(ctx.label.name + (".bat" if ctx.attr.exe else ""))
        script = "@echo {}\n@exit /b 1\n" if ctx.attr.exe else "#!/bin/sh\necho {} >&2\nexit 1\n"
        ctx.actions.write(program, script.format(_NO_HELPER), is_executable = True)
    return [DefaultInfo(executable = program, runfiles = ctx.runfiles(files))]

doctor = rule(
    implementation = _doctor_impl,
    attrs = {
        "cudaconf": attr.label(allow_single_file = True),
        "data": attr.label_list(allow_files = True),
        "exe": attr.string(),
        "_cudacc": attr.label(allow_single_file = True, default = _cudacc_beside),
    },
    executable = True,
)
