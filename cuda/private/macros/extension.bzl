"""The macro cuda_extension."""

load("//cuda/private/rules:extension.bzl", "wheel_library")
load("//cuda/private/util:attributes.bzl", "for_helper", "pick", "without_unset")
load(":cc_macros.bzl", "cuda_binary")
load(":runtime.bzl", "check_runtime")

# Upper bounds on the number of library directories in NVIDIA's wheels, and on the length of each one's path.
_WHEEL_DIRS, _WHEEL_DIR_LENGTH = 32, 32

def _depth(name, python_package):
    if python_package == None:
        return len([part for part in native.package_name().split("/") + name.split("/")[:-1] if part])
    if type(python_package) != "string":
        fail("python_package is a {}.\n  Fix: Write one string, such as \"mylib.ops\".".format(type(python_package)))
    return len([part for part in python_package.replace("/", ".").split(".") if part.strip()])

def _check_site_dirs(site_dirs):
    if type(site_dirs) not in ["list", "tuple"]:
        fail("site_dirs is a {}.\n  Fix: Write a plain list, such as [\"torch/lib\"].".format(type(site_dirs)))
    for directory in site_dirs:
        is_path = type(directory) == "string" and directory.strip() and ":" not in directory and "$" not in directory
        if not is_path or directory.startswith("/"):
            fail("site_dirs has {}, which is not a path relative to site-packages.\n".format(repr(directory)) +
                 "  Fix: Write a relative path, such as \"torch/lib\".")

def cuda_extension(name, python_package = None, site_dirs = [], **kwargs):
    """Builds NAME.so, a shared library for a Python wheel that loads CUDA's libraries from NVIDIA's wheels.

    Args:
      name: The name of the Python module.
      python_package: The package that the module is installed in, such as "mylib.ops". Defaults to the path of the
        Bazel package.
      site_dirs: A list of further directories to search for libraries, relative to site-packages, such as
        ["torch/lib"]. By default there are none.
      **kwargs: The attributes of cuda_binary. Here `runtime` defaults to "shared".
    """
    site_dirs = [site_dirs] if type(site_dirs) == "string" else site_dirs or []
    _check_site_dirs(site_dirs)
    attributes = without_unset(kwargs)
    check_runtime(name, attributes.get("runtime"))
    if attributes.get("linkstatic") in [False, 0]:
        fail("An extension is one file, so it links its libraries statically.\n  Fix: Remove linkstatic.")
    depth = _depth(name, python_package)

    # cudacc writes the real search path in place after the link, so the link reserves room for it.
    entries = _WHEEL_DIRS + len(site_dirs)
    room = entries * len("$ORIGIN/:" + "../" * depth) + _WHEEL_DIRS * _WHEEL_DIR_LENGTH + len("".join(site_dirs))
    linkopts = attributes.get("linkopts", []) + ["-Wl,-rpath,/" + "_" * room]

    linked = name + "__linked.so"
    of_library = dict({"runtime": "shared"}, **attributes)
    of_library.update(for_helper(attributes), linkopts = linkopts, linkshared = True)
    cuda_binary(name = linked, **of_library)
    common = ["compatible_with", "restricted_to", "tags", "target_compatible_with", "testonly", "visibility"]
    wheel_library(name = name, depth = depth, library = linked, site_dirs = site_dirs, **pick(attributes, common))
