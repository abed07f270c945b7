"""Errors for the parts of rules_cuda that this module leaves out: those for writing a CUDA toolchain."""

_MESSAGE = """

error[left-out]: This rules_cuda is cuda_configure's, which has no {}.
  Fix: The toolkit is found or pinned by cuda_configure's settings, so remove your own CUDA toolchain. To write a rule,
  use cuda_common of @cuda_configure//cuda:defs.bzl.
"""

def left_out(name):
    """Returns a function that fails, saying that `name` is left out."""
    return lambda *_, **__: fail(_MESSAGE.format(name))

def _left_out_toolchain_impl(_):
    fail(_MESSAGE.format("toolchain of the type @rules_cuda//cuda:toolchain_type"))

left_out_toolchain = rule(implementation = _left_out_toolchain_impl)
