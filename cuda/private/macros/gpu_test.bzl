"""Declares a cuda_test that needs GPUs: a program that builds anywhere, and a test that Bazel skips without them."""

load("@cuda_configure_default//:labels.bzl", "cuda_label")
load("//cuda/private/rules:gpu_memory.bzl", "parse_gpu_memory")
load("//cuda/private/rules:launcher.bzl", "gpu_test")
load("//cuda/private/util:attributes.bzl", "for_helper", "omit", "pick")
load("//cuda/private/util:gpus.bzl", "GPUS_REPOSITORY", "MAX_GPUS")
load(":locations.bzl", "with_locations")

_OF_TEST = "args env env_inherit flaky gpu_memory gpus local shard_count size timeout".split(" ")

_OF_BOTH = "compatible_with data deprecation exec_properties restricted_to testonly toolchains visibility".split(" ")

_BAD_GPUS = """

error[bad-attribute]: cuda_test "{name}": gpus must be an integer from 1 to {most}, but is {gpus}.
  Fix: Write the number of GPUs that the test uses, without a select().
"""

def _tags(attributes, gpus):
    ours = ["gpu", "requires-gpu", "requires-gpu-nvidia"] + (["multi_gpu"] if gpus > 1 else [])
    given = list(attributes.get("tags", []))
    return given + [tag for tag in ours if tag not in given]

def _if_cuda(value, otherwise):
    # With CUDA off, nothing asks the machine.
    return select({str(cuda_label("//:is_cuda_enabled")): value, "//conditions:default": otherwise})

def _needs(gpus):
    return _if_cuda([Label("@{}//:has_{}_gpus".format(GPUS_REPOSITORY, gpus))], [Label("@platforms//:incompatible")])

def declare_gpu_test(name, declare_program, attributes):
    """Declares NAME and NAME_binary.

    Args:
      name: The test's.
      declare_program: A macro such as cuda_binary.
      attributes: Those of cuda_test.
    """
    gpus = attributes.get("gpus", 1)
    if type(gpus) != "int" or gpus < 1 or gpus > MAX_GPUS:
        fail(_BAD_GPUS.format(name = name, gpus = repr(gpus), most = MAX_GPUS))

    # Bazel does not analyse a test that it skips, and the rule is to report a bad amount on every machine.
    memory = attributes.get("gpu_memory")
    is_refused = type(memory) == "string" and not parse_gpu_memory(memory)

    # Where the test must run says nothing of where it is compiled.
    of_program = omit(attributes, _OF_TEST + ["exec_compatible_with", "exec_properties"])
    declare_program(name = name + "_binary", **dict(of_program, **pick(for_helper(attributes), ["exec_properties"])))
    of_test = pick(attributes, _OF_TEST + _OF_BOTH + ["exec_compatible_with"])
    of_test = with_locations(of_test, attributes.get("srcs", []) + attributes.get("deps", []))
    gpu_test(
        name = name,
        binary = ":" + name + "_binary",
        machine = _if_cuda(Label("@{}//:machine".format(GPUS_REPOSITORY)), None),
        tags = _tags(attributes, gpus),
        target_compatible_with = attributes.get("target_compatible_with", []) + ([] if is_refused else _needs(gpus)),
        **dict(of_test, gpus = gpus)
    )
