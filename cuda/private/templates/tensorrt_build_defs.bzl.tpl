"""Macros for code that uses TensorRT."""

def if_tensorrt(if_true, if_false = []):
    """Returns if_true if TF_NEED_TENSORRT is on, and else if_false. The result is a plain value."""
    return if_true if %{tensorrt_is_needed} else if_false

if_tensorrt_exec = if_tensorrt
