"""The names of 2016. Current code uses the targets of this package."""

CUDA_VERSION = "%{cuda_version}"
CUDNN_VERSION = "%{cudnn_version}"
PLATFORM = "%{platform}"

def cuda_sdk_version():
    return CUDA_VERSION

def cudnn_sdk_version():
    return CUDNN_VERSION

def readlink_command():
    return {"Darwin": "greadlink"}.get(PLATFORM, "readlink")

_SHARED = {
    "Darwin": "lib/lib{name}{dot}{version}.dylib",
    "Linux": "lib64/lib{name}.so{dot}{version}",
    "Windows": "lib/{name}{version}.dll",
}
_STATIC = {"Darwin": "lib/lib{}_static.a", "Linux": "lib64/lib{}_static.a", "Windows": "lib/{}_static.lib"}

def cuda_library_path(name, version = CUDA_VERSION):
    return _SHARED[PLATFORM].format(name = name, dot = "." if version else "", version = version or "")

def cuda_static_library_path(name):
    return _STATIC[PLATFORM].format(name)

def cudnn_library_path(version = CUDNN_VERSION):
    return cuda_library_path("cudnn", version)

def cupti_library_path(version = CUDA_VERSION):
    return "extras/CUPTI/" + cuda_library_path("cupti", version)
