"""The rule of @local_config_sycl. Every build fetches it, so a problem with SYCL must fail only its toolchain."""

load("//cuda/private/repo:generate.bzl", "apply_off", "generate", "link_driver", "write_settings")
load("//cuda/private/repo:generated.bzl", "SYCL_ATTRIBUTES", "SYCL_SWITCHES", "SYCL_VARIABLES")
load("//cuda/private/repo:helper.bzl", "NO_GO", "helper_is_obtainable", "helper_program")
load("//cuda/private/repo:machine.bzl", "parse_switch", "variable")
load("//cuda/private/repo:templates.bzl", "package_template", "read_templates", "stock_template", "write_templates")

_MACROS = "//sycl/private:packages.bzl"

# The stock templates, by the path that each is written to.
_TEMPLATES = {
    "crosstool/BUILD": package_template("crosstool", _MACROS),
    "private/BUILD": package_template("private", _MACROS),
    "private/repository.bzl": stock_template("repository.bzl"),
    "sycl/BUILD": package_template("sycl", _MACROS),
    "sycl/build_defs.bzl": stock_template("build_defs.bzl", "//sycl/private/templates"),
    "sycl/platform.bzl": stock_template("platform.bzl", "//sycl/private/templates"),
    "toolchains/BUILD": package_template("toolchains"),
}

def _is_wanted(repository_ctx):
    values = [variable(repository_ctx, name) for name in SYCL_SWITCHES]
    given = [value for value in values if value]
    if not given:
        return repository_ctx.attr.enabled

    # A value that cannot be read counts as on, so that cudaconf runs and the toolchain reports the error.
    return any([parse_switch(value) != False for value in given])

def _sycl_impl(repository_ctx):
    wanted = _is_wanted(repository_ctx)
    on = wanted and helper_is_obtainable(repository_ctx)
    if on:
        helper_program(repository_ctx, "cudacc")  # Restarts the rule now, not after cudaconf's work.
    templates = read_templates(repository_ctx, _TEMPLATES)
    if on:
        write_settings(repository_ctx, SYCL_VARIABLES, SYCL_ATTRIBUTES)
        generated = generate(repository_ctx, ["--sycl"])
    else:
        generated = apply_off(repository_ctx, Label("//sycl/private:off.json"))
    link_driver(repository_ctx, ["crosstool/sycl"], generated, on)
    repository_ctx.file("BUILD", "")
    fields = dict(keep_cc_toolchain = False, problem = NO_GO.format("PATH") if wanted and not on else "")
    write_templates(repository_ctx, templates, generated.substitutions, fields)

sycl_repository = repository_rule(
    implementation = _sycl_impl,
    attrs = SYCL_ATTRIBUTES,
    configure = True,
    environ = SYCL_VARIABLES,
    local = True,
)
