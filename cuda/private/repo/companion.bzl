"""The rule of @local_config_nccl and @local_config_tensorrt, whose targets are aliases into the CUDA repository."""

load(":machine.bzl", "is_on")
load(":templates.bzl", "read_templates", "stock_template", "write_templates")

_TEMPLATES = {
    "nccl": {"BUILD": "nccl.BUILD"},
    "tensorrt": {"BUILD": "tensorrt.BUILD", "build_defs.bzl": "tensorrt_build_defs.bzl"},
}

def _companion_impl(repository_ctx):
    stock = {path: stock_template(name) for path, name in _TEMPLATES[repository_ctx.attr.library].items()}
    templates = read_templates(repository_ctx, stock)
    write_templates(repository_ctx, templates, {
        "%{cuda}": "@" + repository_ctx.attr.cuda_repository,
        "%{tensorrt_is_needed}": str(is_on(repository_ctx, "TF_NEED_TENSORRT")),
    })

companion_repository = repository_rule(
    implementation = _companion_impl,
    attrs = {
        "cuda_repository": attr.string(default = "local_config_cuda", doc = "The name of the CUDA repository."),
        "library": attr.string(mandatory = True, values = _TEMPLATES.keys(), doc = "The library to make aliases for."),
    },
    environ = ["TF_NEED_TENSORRT"],
)
