"""Squares numbers on a GPU. Its wheel depends on NVIDIA's wheel of the CUDA runtime."""

import ctypes
import pathlib

_kernels = ctypes.CDLL(str(pathlib.Path(__file__).with_name("_kernels.so")))
_kernels.square.restype = ctypes.c_char_p


def square(values: list[float]) -> list[float]:
    array = (ctypes.c_float * len(values))(*values)
    status = _kernels.square(array, len(values)).decode()
    if status != "cudaSuccess":
        raise RuntimeError(status)
    return list(array)
