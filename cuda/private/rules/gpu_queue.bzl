"""Makes Bazel hold a GPU test back until its share is free, so that the wait does not use up the test's timeout.

A custom resource for GPUs would fail every test whose user has not declared it with a flag. But Bazel always counts host
memory. So a test reserves the same fraction of the host's memory as it needs of the machine's GPUs.
"""

GpuMachineInfo = provider(
    "The machine that Bazel runs on.",
    fields = {
        "gpu_mebibytes": "The size of each GPU that tests can use, or 0 where it is not known.",
        "host_mebibytes": "The size of the host's RAM, or 0 if this Bazel cannot queue tests by memory.",
    },
)

def _gpu_machine_impl(ctx):
    return [GpuMachineInfo(gpu_mebibytes = ctx.attr.gpu_mebibytes, host_mebibytes = ctx.attr.host_mebibytes)]

gpu_machine = rule(
    implementation = _gpu_machine_impl,
    attrs = {"gpu_mebibytes": attr.int_list(), "host_mebibytes": attr.int()},
)

_MEMORY = "resources:memory"

# Bazel's defaults: the part of the RAM that it gives out, and what a test of each size reserves.
_USABLE_RAM = 0.67
_MEBIBYTES_BY_SIZE = {"enormous": 800, "large": 300, "medium": 100, "small": 20}

# Lets shares that add up to exactly all GPUs run together, however Bazel rounds.
_MARGIN = 0.995

def _fraction_of_machine(sizes, gpus, memory):
    """Returns 0 for a test that can never fit, which fails at once."""
    shares = [memory.fraction or (memory.mebibytes / size if size else 1) for size in sizes]
    shares = [share for share in shares if share <= 1]
    if len(shares) < gpus:
        return 0
    slots, machine_in_shares = 0, 0.0
    for share in shares:
        slots += int(1.0 / share)
        machine_in_shares += 1.0 / share

    # Two GPUs hold 200%, but only two tests of 60%. So reserve enough that one test more than fits is held back.
    return max(float(gpus) / machine_in_shares, 1.0 / (slots // gpus + 0.5))

def queueing_requirements(ctx, memory):
    """Returns a test's execution requirements.

    Args:
      ctx: The context of a gpu_test.
      memory: The result of `parse_gpu_memory`.

    Returns:
      A dictionary.
    """
    has_own = any([name.startswith(_MEMORY) for name in ctx.attr.tags + ctx.attr.exec_properties.keys()])
    if has_own or not ctx.attr.machine:
        return {}
    machine = ctx.attr.machine[GpuMachineInfo]
    fraction = _fraction_of_machine(machine.gpu_mebibytes, ctx.attr.gpus, memory)
    mebibytes = int(fraction * machine.host_mebibytes * _USABLE_RAM * _MARGIN)
    return {"{}:{}".format(_MEMORY, mebibytes): ""} if mebibytes > _MEBIBYTES_BY_SIZE[ctx.attr.size] else {}
