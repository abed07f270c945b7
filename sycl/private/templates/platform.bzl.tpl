"""The functions of TensorFlow's platform.bzl of 2017."""

def sycl_library_path(name):
    return "lib/lib" + name + ".so"

def readlink_command():
    return "readlink"
