"""The repository that says which GPUs tests can count on. Only a test that asks for some fetches it."""

load("//cuda/private/util:gpus.bzl", "MAX_GPUS")
load("//cuda/private/util:labels.bzl", "repository_of")
load(":helper.bzl", "helper_program")
load(":machine.bzl", "variable", "watch")
load(":templates.bzl", "write")

# No platform names these values, so each holds if it is its setting's default.
_BUILD = """load("{rules}//cuda/private/rules:gpu_queue.bzl", "gpu_machine")

package(default_visibility = ["//visibility:public"])

gpu_machine(name = "machine", gpu_mebibytes = {gpu_mebibytes}, host_mebibytes = {host_mebibytes})

[
    (
        constraint_setting(
            name = "setting_%d" % count,
            default_constraint_value = "has_%d_gpus" % count if count <= {count} else None,
        ),
        constraint_value(name = "has_%d_gpus" % count, constraint_setting = "setting_%d" % count),
    )
    for count in range(1, {most} + 1)
]
"""

def _stated_count(repository_ctx):
    given = variable(repository_ctx, "CUDA_TEST_GPUS")
    if given and not given.isdigit():
        fail("\n\nerror[bad-setting]: CUDA_TEST_GPUS is {}.\n".format(repr(given)) +
             "  Fix: Write the number of GPUs that the machines of your tests have, or unset it.\n")
    return int(given) if given else None

def _survey(repository_ctx):
    """Returns the Survey of go/internal/tools/gpushare."""
    result = repository_ctx.execute([helper_program(repository_ctx, "cudacc"), "survey-gpus"])
    if result.return_code:
        fail("\n\nerror[gpus-unreadable]: The search for this machine's GPUs failed.\n" + result.stderr +
             "\n  Fix: To skip the tests that need one, pass --repo_env=CUDA_TEST_GPUS=0.\n")
    survey = json.decode(result.stdout)
    watch(repository_ctx, survey["watch"], [])
    return survey

def _gpus_impl(repository_ctx):
    count = _stated_count(repository_ctx)
    survey = _survey(repository_ctx) if count != 0 else {}
    if count == None:
        # Only a machine with no GPU skips. On any other a test starts, and fails if it cannot have its GPUs.
        count = MAX_GPUS if survey["has_gpu"] else 0

    # Both this method and tests that reserve memory came with Bazel 7.1.
    can_queue = hasattr(repository_ctx, "watch")
    build = _BUILD.format(
        count = count,
        gpu_mebibytes = survey.get("gpu_mebibytes", []),
        host_mebibytes = survey.get("host_mebibytes", 0) if can_queue else 0,
        most = MAX_GPUS,
        rules = repository_of(Label("//:BUILD.bazel")),
    )
    write(repository_ctx, "BUILD", build)

gpus_repository = repository_rule(
    implementation = _gpus_impl,
    configure = True,
    environ = ["CUDA_DEVICE_ORDER", "CUDA_TEST_GPUS", "CUDA_VISIBLE_DEVICES", "PATH"],
    local = True,  # Asks again whenever Bazel starts.
)
