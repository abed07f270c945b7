"""Declares a cuda_test that needs GPUs: a program that builds anywhere, and a test that Bazel skips without them."""

load("@cuda_configure_default//:labels.bzl", "cuda_label")
load("//cuda/private/rules:launcher.bzl", "gpu_test")
load("//cuda/private/util:attributes.bzl", "for_helper", "omit", "pick")
load("//cuda/private/util:gpu_memory.bzl", "parse_gpu_memory")
load("//cuda/private/util:gpus.bzl", "GPUS_REPOSITORY", "MAX_GPUS")
load(":locations.bzl", "with_locations")

_TEST_ONLY = "args env env_inherit flaky gpu_memory gpus local shard_count size timeout".split(" ")

# The test and its program both get these.
_SHARED = "compatible_with data deprecation exec_properties restricted_to testonly toolchains visibility".split(" ")

_BAD_GPUS = """

error[bad-attribute]: cuda_test "{name}": gpus must be an integer from 1 to {most}, but is {gpus}.
  Fix: Write the number of GPUs that the test uses, without a select().
"""

def _tags(attributes, gpus):
    added = ["gpu", "requires-gpu", "requires-gpu-nvidia"] + (["multi_gpu"] if gpus > 1 else [])
    given = list(attributes.get("tags", []))
    return given + [tag for tag in added if tag not in given]

def _if_cuda(value, otherwise):
    # With CUDA off, the repository that lists the machine's GPUs is not fetched.
    return select({str(cuda_label("//:is_cuda_enabled")): value, "//conditions:default": otherwise})

def _gpu_constraints(gpus):
    return _if_cuda([Label("@{}//:has_{}_gpus".format(GPUS_REPOSITORY, gpus))], [Label("@platforms//:incompatible")])

def declare_gpu_test(name, declare_program, attributes):
    """Declares NAME and NAME_binary.

    Args:
      name: The name of the test.
      declare_program: A macro such as cuda_binary.
      attributes: The attributes of the cuda_test.
    """
    gpus = attributes.get("gpus", 1)
    if type(gpus) != "int" or gpus < 1 or gpus > MAX_GPUS:
        fail(_BAD_GPUS.format(name = name, gpus = repr(gpus), most = MAX_GPUS))

    # Bazel does not analyse a test that it skips, so a test with a bad gpu_memory must not be skipped.
    memory = attributes.get("gpu_memory")
    constraints = [] if type(memory) == "string" and not parse_gpu_memory(memory) else _gpu_constraints(gpus)

    # The constraints on where the test runs must not apply to compiling it.
    of_program = omit(attributes, _TEST_ONLY + ["exec_compatible_with", "exec_properties"])
    declare_program(name = name + "_binary", **dict(of_program, **pick(for_helper(attributes), ["exec_properties"])))
    of_test = pick(attributes, _TEST_ONLY + _SHARED + ["exec_compatible_with"])
    of_test = with_locations(of_test, attributes.get("srcs", []) + attributes.get("deps", []))

    # A cc_test has these outputs and Make variables by itself.
    for suffix in [".dwp", ".stripped"]:
        of_alias = pick(attributes, ["compatible_with", "restricted_to", "testonly", "visibility"])
        native.alias(name = name + suffix, actual = name + "_binary" + suffix, tags = ["manual"], **of_alias)
    if "$(" in repr(pick(attributes, ["args", "env"])) and "current_cc_toolchain" not in repr(of_test):
        of_test["toolchains"] = of_test.get("toolchains", []) + [Label("@bazel_tools//tools/cpp:current_cc_toolchain")]
    gpu_test(
        name = name,
        binary = ":" + name + "_binary",
        machine = _if_cuda(Label("@{}//:machine".format(GPUS_REPOSITORY)), None),
        tags = _tags(attributes, gpus),
        target_compatible_with = attributes.get("target_compatible_with", []) + constraints,
        **dict(of_test, gpus = gpus)
    )
