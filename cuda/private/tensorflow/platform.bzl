"""The file names behind the generated //cuda:platform.bzl. A platform is "Linux", "Darwin" or "Windows"."""

_SHARED = {
    "Darwin": "lib/lib{name}{dot}{version}.dylib",
    "Linux": "lib64/lib{name}.so{dot}{version}",
    "Windows": "lib/{name}{version}.dll",
}
_STATIC = {"Darwin": "lib/lib{}_static.a", "Linux": "lib64/lib{}_static.a", "Windows": "lib/{}_static.lib"}

def shared_library(platform, name, version):
    return _SHARED[platform].format(name = name, dot = "." if version else "", version = version or "")

def static_library(platform, name):
    return _STATIC[platform].format(name)

def readlink_of(platform):
    return "greadlink" if platform == "Darwin" else "readlink"
