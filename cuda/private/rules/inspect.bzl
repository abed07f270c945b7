"""The aspect cuda_inspect, which adds output groups for a target's PTX, cubins, SASS and resource use."""

load("@cuda_configure_default//:labels.bzl", "cuda_label")
load("//cuda/private/actions:cudacc.bzl", "compile_arguments")
load("//cuda/private/actions:inspect.bzl", "disassemble", "inspect")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(":objects.bzl", "HELPER_SUFFIX")

_GROUPS = ["cubin", "intermediates", "ptx", "resources", "sass"]

_DeviceCodeInfo = provider("The outputs for a target's own sources.", fields = {"files": "A list for each group."})

def _output_directory(ctx, action):
    """Returns NAME.inspect/STEM/, where the stem is the object's."""
    name = ctx.label.name.removesuffix(HELPER_SUFFIX)
    output = action.outputs.to_list()[0]
    in_objects = output.short_path.partition("_objs/" + name + "/")[2] or output.basename
    return "{}.inspect/{}/".format(name, in_objects.rpartition(".")[0].removesuffix(".pic"))

def _inspect_source(ctx, action):
    directory = _output_directory(ctx, action)
    outputs = {group: ctx.actions.declare_directory(directory + group) for group in _GROUPS if group != "resources"}
    outputs["resources"] = ctx.actions.declare_file(directory + "resources.txt")
    inspect(ctx, action, "ptx", outputs["ptx"])
    inspect(ctx, action, "cubin", outputs["cubin"], outputs["resources"])
    inspect(ctx, action, "intermediates", outputs["intermediates"])
    disassemble(ctx, ctx.file._nvdisasm, outputs["cubin"], outputs["sass"])
    return outputs

def _has_kernels(action):
    return compile_arguments(action) and not any([word.startswith("--host-program=") for word in action.argv])

def _inspect_impl(target, ctx):
    outputs = [_inspect_source(ctx, action) for action in target.actions if _has_kernels(action)]

    # The C++ rule of a macro has NAME__cuda in `srcs`, and a GPU test has its program in `binary`.
    parts = getattr(ctx.rule.attr, "srcs", []) + [getattr(ctx.rule.attr, "binary", None)]
    of_parts = [part[_DeviceCodeInfo] for part in parts if type(part) == "Target" and _DeviceCodeInfo in part]
    files = {
        group: [each[group] for each in outputs] + [file for info in of_parts for file in info.files[group]]
        for group in _GROUPS
    }
    return [_DeviceCodeInfo(files = files), OutputGroupInfo(**files)]

cuda_inspect = aspect(
    doc = "Adds the output groups cubin, intermediates, ptx, resources and sass. --config=cuda_inspect applies it.",
    implementation = _inspect_impl,
    attr_aspects = ["binary", "srcs"],
    attrs = {"_nvdisasm": attr.label(default = cuda_label("//cuda:cuda/bin/nvdisasm"), allow_single_file = True)},
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)
