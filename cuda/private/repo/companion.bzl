"""Repositories that only give TensorFlow's names to targets of the CUDA repository."""

load(":machine.bzl", "is_on")
load(":templates.bzl", "read_templates", "write_templates")

_TEMPLATES = {
    "nccl": {"BUILD": "//cuda/private/templates:nccl.BUILD.tpl"},
    "tensorrt": {
        "BUILD": "//cuda/private/templates:tensorrt.BUILD.tpl",
        "build_defs.bzl": "//cuda/private/templates:tensorrt_build_defs.bzl.tpl",
    },
}

def _companion_impl(repository_ctx):
    stock = {path: Label(name) for path, name in _TEMPLATES[repository_ctx.attr.library].items()}
    templates = read_templates(repository_ctx, stock)
    write_templates(repository_ctx, templates, {
        "%{cuda}": "@" + repository_ctx.attr.cuda_repository,
        "%{tensorrt_is_needed}": str(is_on(repository_ctx, "TF_NEED_TENSORRT")),
    })

companion_repository = repository_rule(
    implementation = _companion_impl,
    attrs = {
        "cuda_repository": attr.string(default = "local_config_cuda"),
        "library": attr.string(mandatory = True, values = _TEMPLATES.keys()),
    },
    environ = ["TF_NEED_TENSORRT"],
)
