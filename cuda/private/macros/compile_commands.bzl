"""The macro cuda_compile_commands."""

load("//cuda/private/rules:compile_commands.bzl", "compile_commands")

def _program_of_gpu_test(target):
    """Without a GPU, Bazel skips all that depends on a GPU test. So one of this package is replaced by its program."""
    declared = native.existing_rule(str(target).lstrip(":"))
    return declared["binary"] if declared and declared["kind"] == "gpu_test" else target

def cuda_compile_commands(name, targets, **kwargs):
    """Declares a target whose `bazel run` writes compile_commands.json at the root of the workspace.

    Args:
      name: The name of the target. It is tagged `manual`, so that wildcards leave it out.
      targets: A list of labels. The file lists their CUDA and C++ sources, and those of their dependencies. Required.
      **kwargs: The attributes that all rules have. `testonly` defaults to True, so that `targets` may name tests.
    """
    if type(targets) == "list":
        targets = [_program_of_gpu_test(target) for target in targets]
    attributes = dict({"testonly": True}, **kwargs)
    compile_commands(name = name, targets = targets, **dict(attributes, tags = kwargs.get("tags", []) + ["manual"]))
