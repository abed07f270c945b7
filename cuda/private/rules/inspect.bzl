"""The aspect that gives a target the output groups of its device code. It costs nothing until it is asked for."""

load("@cuda_configure_default//:labels.bzl", "cuda_label")
load("//cuda/private/actions:cudacc.bzl", "compile_arguments", "mapped_arguments")
load("//cuda/private/actions:tools.bzl", "find_cuda")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(":objects.bzl", "HELPER_SUFFIX")

_GROUPS = ["cubin", "intermediates", "ptx", "resources", "sass"]

_DeviceCodeInfo = provider("What was made of a target's own sources.", fields = {"files": "A list for each group."})

def _compile_again(ctx, action, kind, directory, table = None):
    outputs = [directory] + ([table] if table else [])
    own = ["--kind", kind, "--directory", directory.path] + (["--table", table.path] if table else [])
    ctx.actions.run(
        executable = find_cuda(ctx).internal.cudacc,
        arguments = ["inspect", compile_arguments(action), mapped_arguments(ctx, own, directory)],
        inputs = action.inputs,
        outputs = outputs,
        mnemonic = "CudaInspect",
        progress_message = "Making " + directory.short_path,
        toolchain = CUDA_TOOLCHAIN_TYPE,
        use_default_shell_env = True,
    )

def _disassemble(ctx, cubins, directory):
    words = ["--nvdisasm", ctx.file._nvdisasm.path, "--cubins", cubins.path, "--output", directory.path]
    ctx.actions.run(
        executable = find_cuda(ctx).internal.cudacc,
        arguments = ["disassemble", mapped_arguments(ctx, words, directory)],
        inputs = [cubins, ctx.file._nvdisasm],
        outputs = [directory],
        mnemonic = "CudaInspect",
        progress_message = "Making " + directory.short_path,
        toolchain = CUDA_TOOLCHAIN_TYPE,
    )

def _place(ctx, action):
    """Returns NAME.inspect/STEM/, where the stem is the object's."""
    name = ctx.label.name.removesuffix(HELPER_SUFFIX)
    output = action.outputs.to_list()[0]
    in_objects = output.short_path.partition("_objs/" + name + "/")[2] or output.basename
    return "{}.inspect/{}/".format(name, in_objects.rpartition(".")[0].removesuffix(".pic"))

def _inspect(ctx, action):
    place = _place(ctx, action)
    made = {group: ctx.actions.declare_directory(place + group) for group in _GROUPS if group != "resources"}
    made["resources"] = ctx.actions.declare_file(place + "resources.txt")
    _compile_again(ctx, action, "ptx", made["ptx"])
    _compile_again(ctx, action, "cubin", made["cubin"], made["resources"])
    _compile_again(ctx, action, "intermediates", made["intermediates"])
    _disassemble(ctx, made["cubin"], made["sass"])
    return made

def _has_kernels(action):
    return compile_arguments(action) and not any([word.startswith("--host-program=") for word in action.argv])

def _inspect_impl(target, ctx):
    made = [_inspect(ctx, action) for action in target.actions if _has_kernels(action)]

    # A macro's C++ rule has the target that compiles for it in `srcs`, and a GPU test has its program in `binary`.
    parts = getattr(ctx.rule.attr, "srcs", []) + [getattr(ctx.rule.attr, "binary", None)]
    below = [part[_DeviceCodeInfo] for part in parts if type(part) == "Target" and _DeviceCodeInfo in part]
    files = {
        group: [each[group] for each in made] + [file for info in below for file in info.files[group]]
        for group in _GROUPS
    }
    return [_DeviceCodeInfo(files = files), OutputGroupInfo(**files)]

cuda_inspect = aspect(
    implementation = _inspect_impl,
    attr_aspects = ["binary", "srcs"],
    attrs = {"_nvdisasm": attr.label(default = cuda_label("//cuda:cuda/bin/nvdisasm"), allow_single_file = True)},
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
