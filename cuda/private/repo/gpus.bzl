"""@cuda_configure_gpus, which describes this machine's GPUs so that Bazel can skip and queue GPU tests.

Bazel fetches the repository only for a test that asks for GPUs.
"""

load("//cuda/private/util:gpus.bzl", "MAX_GPUS")
load("//cuda/private/util:labels.bzl", "repository_of")
load(":helper.bzl", "helper_program")
load(":machine.bzl", "variable", "watch")
load(":templates.bzl", "write")

# No platform lists has_N_gpus, so that constraint is satisfied exactly when it is the default of its setting.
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
    for count in range(1, {max_gpus} + 1)
]
"""

def _count_from_environment(repository_ctx):
    given = variable(repository_ctx, "CUDA_TEST_GPUS")
    if given and not given.isdigit():
        fail("\n\nerror[bad-setting]: CUDA_TEST_GPUS is {}.\n".format(repr(given)) +
             "  Fix: Write the number of GPUs that the machines of your tests have, or unset it.\n")
    return int(given) if given else None

def _survey(repository_ctx):
    """Returns the decoded output of `cudacc survey-gpus`."""
    result = repository_ctx.execute([helper_program(repository_ctx, "cudacc"), "survey-gpus"])
    if result.return_code:
        fail("\n\nerror[gpus-unreadable]: The search for this machine's GPUs failed.\n" + result.stderr +
             "\n  Fix: To skip the tests that need one, pass --repo_env=CUDA_TEST_GPUS=0.\n")
    survey = json.decode(result.stdout)
    watch(repository_ctx, survey["watch"], [])
    return survey

def _gpus_impl(repository_ctx):
    count = _count_from_environment(repository_ctx)
    survey = _survey(repository_ctx) if count != 0 else {}
    if count == None:
        # Tests are skipped only on a machine with no GPU. Elsewhere a test starts, and fails if GPUs are too few.
        count = MAX_GPUS if survey["has_gpu"] else 0

    # Tests can reserve memory from Bazel 7.1, which is also when `watch` was added.
    can_queue = hasattr(repository_ctx, "watch")
    build = _BUILD.format(
        count = count,
        gpu_mebibytes = survey.get("gpu_mebibytes", []),
        host_mebibytes = survey.get("host_mebibytes", 0) if can_queue else 0,
        max_gpus = MAX_GPUS,
        rules = repository_of(Label("//:BUILD.bazel")),
    )
    write(repository_ctx, "BUILD", build)

gpus_repository = repository_rule(
    implementation = _gpus_impl,
    configure = True,
    environ = ["CUDA_DEVICE_ORDER", "CUDA_TEST_GPUS", "CUDA_VISIBLE_DEVICES", "PATH"],
    local = True,  # Refetches whenever the Bazel server starts.
)
