"""Macros for code that uses TensorRT."""

def if_tensorrt(if_true, if_false = []):
    """Chooses by TF_NEED_TENSORRT."""
    return if_true if %{tensorrt_is_needed} else if_false

if_tensorrt_exec = if_tensorrt
