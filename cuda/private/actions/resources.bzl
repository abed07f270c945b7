"""The cores and megabytes that Bazel sets aside for each action. docs/rebuilding.md has the reasons.

A `resource_set` must be a top-level function, so each amount has a function of its own.
"""

load(":tools.bzl", "wants_feature")

_PER_CORE, _PER_CORE_IF_HEAVY = 1000, 4000  # In MB.

def _one(_os, _inputs):
    return {"cpu": 1, "memory": _PER_CORE}

def _two(_os, _inputs):
    return {"cpu": 2, "memory": 2 * _PER_CORE}

def _three(_os, _inputs):
    return {"cpu": 3, "memory": 3 * _PER_CORE}

def _four(_os, _inputs):
    return {"cpu": 4, "memory": 4 * _PER_CORE}

def _one_heavy(_os, _inputs):
    return {"cpu": 1, "memory": _PER_CORE_IF_HEAVY}

def _two_heavy(_os, _inputs):
    return {"cpu": 2, "memory": 2 * _PER_CORE_IF_HEAVY}

def _three_heavy(_os, _inputs):
    return {"cpu": 3, "memory": 3 * _PER_CORE_IF_HEAVY}

def _four_heavy(_os, _inputs):
    return {"cpu": 4, "memory": 4 * _PER_CORE_IF_HEAVY}

_USUAL = [_one, _two, _three, _four]
_HEAVY = [_one_heavy, _two_heavy, _three_heavy, _four_heavy]

def resources_for(ctx, cores):
    """Returns the resource_set of an action that keeps one to four cores busy."""
    return (_HEAVY if wants_feature(ctx, "cuda_heavy_kernels") else _USUAL)[cores - 1]
