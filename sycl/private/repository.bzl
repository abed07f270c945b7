"""The SYCL repository rule. It runs for every build, so a problem with SYCL fails only its toolchain."""

load("//cuda/private/repo:forwarding.bzl", "write_forwarding_files")
load("//cuda/private/repo:generate.bzl", "apply_off", "generate", "link_driver", "write_settings")
load("//cuda/private/repo:generated.bzl", "SYCL_ATTRIBUTES", "SYCL_SWITCHES", "SYCL_VARIABLES")
load("//cuda/private/repo:helper.bzl", "NO_GO", "helper_is_obtainable", "helper_program")
load("//cuda/private/repo:machine.bzl", "parse_switch", "variable")
load("//cuda/private/repo:templates.bzl", "read_templates", "rules_support", "write_templates")

_TEMPLATES = {
    "crosstool/BUILD": "//sycl/private/templates:crosstool.BUILD.tpl",
    "private/BUILD": "//sycl/private/templates:private.BUILD.tpl",
    "sycl/BUILD": "//sycl/private/templates:BUILD.tpl",
    "sycl/build_defs.bzl": "//sycl/private/templates:build_defs.bzl.tpl",
    "sycl/platform.bzl": "//sycl/private/templates:platform.bzl.tpl",
}

def _is_wanted(repository_ctx):
    values = [variable(repository_ctx, name) for name in SYCL_SWITCHES]
    given = [value for value in values if value]
    if not given:
        return repository_ctx.attr.enabled

    # A value that cannot be read counts as on, so that cudaconf gives its error to the toolchain.
    return any([parse_switch(value) != False for value in given])

def _sycl_impl(repository_ctx):
    wanted = _is_wanted(repository_ctx)
    on = wanted and helper_is_obtainable(repository_ctx)
    if on:
        helper_program(repository_ctx, "cudacc")
    stock = {path: Label(name) for path, name in _TEMPLATES.items()}
    templates = read_templates(repository_ctx, dict(rules_support(), **stock))
    if on:
        write_settings(repository_ctx, SYCL_VARIABLES, SYCL_ATTRIBUTES)
        substitutions = generate(repository_ctx, ["--sycl"])
    else:
        substitutions = apply_off(repository_ctx, Label("//sycl/private:off.json"))
        if wanted:
            substitutions["%{toolchains}"] = repr({"sycl": {"problem": NO_GO.format("PATH")}})
    link_driver(repository_ctx, ["crosstool/sycl"], substitutions, on)
    repository_ctx.file("BUILD", "")
    write_forwarding_files(repository_ctx)
    write_templates(repository_ctx, templates, substitutions)

sycl_repository = repository_rule(
    implementation = _sycl_impl,
    attrs = SYCL_ATTRIBUTES,
    configure = True,
    environ = SYCL_VARIABLES,
    local = True,
)
