"""The constants and functions of TensorFlow's platform.bzl of 2016. Current code uses this package's targets."""

load("%{cuda_configure}//cuda/private/tensorflow:platform.bzl", "readlink_of", "shared_library", "static_library")

CUDA_VERSION = "%{cuda_version}"
CUDNN_VERSION = "%{cudnn_version}"
PLATFORM = "%{platform}"

def cuda_sdk_version():
    return CUDA_VERSION

def cudnn_sdk_version():
    return CUDNN_VERSION

def readlink_command():
    return readlink_of(PLATFORM)

def cuda_library_path(name, version = CUDA_VERSION):
    return shared_library(PLATFORM, name, version)

def cuda_static_library_path(name):
    return static_library(PLATFORM, name)

def cudnn_library_path(version = CUDNN_VERSION):
    return shared_library(PLATFORM, "cudnn", version)

def cupti_library_path(version = CUDA_VERSION):
    return "extras/CUPTI/" + shared_library(PLATFORM, "cupti", version)
