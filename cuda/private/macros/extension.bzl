"""The macro that makes the shared library of a wheel."""

load("//cuda/private/actions:tools.bzl", "find_cuda")
load("//cuda/private/rules:flags.bzl", "FlagInfo")
load("//cuda/private/util:attributes.bzl", "for_helper", "given", "pick")
load("//cuda/private/util:providers.bzl", "CUDA_TOOLCHAIN_TYPE")
load(":macros.bzl", "cuda_binary")
load(":runtime.bzl", "check_runtime")

# Bounds on the directories of NVIDIA's wheels: how many there are, and how long each is from site-packages.
_WHEEL_DIRS, _WHEEL_DIR_LENGTH = 32, 32

def _extension_impl(ctx):
    cuda = find_cuda(ctx)
    if ctx.attr._dynamic_mode[FlagInfo].value == "fully":
        fail("error[cannot-ship]: An extension is one file, and --dynamic_mode=fully leaves its libraries out.\n" +
             "  Fix: Build it without that flag.")
    output = ctx.actions.declare_file(ctx.label.name + ("" if ctx.label.name.endswith(".so") else ".so"))
    library = ctx.files.library[0]
    arguments = ctx.actions.args()
    arguments.add(output, format = "--output=%s")
    arguments.add(library, format = "--library=%s")
    arguments.add(ctx.attr.depth, format = "--depth=%s")
    arguments.add(cuda.version, format = "--cuda=%s")
    arguments.add_all(ctx.attr.site_dirs, format_each = "--site-dir=%s")
    ctx.actions.run(
        executable = cuda.internal.cudacc,
        arguments = ["extension", arguments],
        inputs = [library],
        outputs = [output],
        mnemonic = "CudaExtension",
        progress_message = "Making %{label} find NVIDIA's wheels",
        toolchain = CUDA_TOOLCHAIN_TYPE,
    )
    return [DefaultInfo(files = depset([output]), runfiles = ctx.runfiles([output]))]

_extension = rule(
    implementation = _extension_impl,
    attrs = {
        "depth": attr.int(doc = "How many directories below site-packages it is installed."),
        "library": attr.label(allow_files = True),
        "site_dirs": attr.string_list(),
        "_dynamic_mode": attr.label(default = "//cuda/private/rules/linking:dynamic_mode"),
    },
    toolchains = [CUDA_TOOLCHAIN_TYPE],
)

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
        if directory.startswith("/") or ":" in directory or "$" in directory or not directory.strip():
            fail("site_dirs has {}, which is not a path below site-packages.\n".format(repr(directory)) +
                 "  Fix: Write it as \"torch/lib\" is.")

def cuda_extension(name, python_package = None, site_dirs = [], **attributes):
    """A shared library for a wheel, NAME.so, which takes CUDA's libraries from NVIDIA's wheels beside it.

    Args:
      name: The module's name.
      python_package: The package that it is installed in, such as "mylib.ops". By default, the Bazel package's path.
      site_dirs: Further directories of site-packages that have libraries for it, such as "torch/lib".
      **attributes: Those of cuda_binary.
    """
    site_dirs = [site_dirs] if type(site_dirs) == "string" else site_dirs or []
    _check_site_dirs(site_dirs)
    attributes = given(attributes)
    check_runtime(name, attributes.get("runtime"))
    if attributes.get("linkstatic") in [False, 0]:
        fail("An extension is one file, so it links its libraries statically.\n  Fix: Remove linkstatic.")
    depth = _depth(name, python_package)

    # The search path is written after the link, over this one.
    entries = _WHEEL_DIRS + len(site_dirs)
    room = entries * len("$ORIGIN/:" + "../" * depth) + _WHEEL_DIRS * _WHEEL_DIR_LENGTH + len("".join(site_dirs))
    linkopts = attributes.get("linkopts", []) + ["-Wl,-rpath,/" + "_" * room]

    linked = name + "__linked.so"
    of_library = dict({"runtime": "shared"}, **attributes)
    of_library.update(for_helper(attributes), linkopts = linkopts, linkshared = True)
    cuda_binary(name = linked, **of_library)
    common = ["compatible_with", "restricted_to", "tags", "target_compatible_with", "testonly", "visibility"]
    _extension(name = name, depth = depth, library = linked, site_dirs = site_dirs, **pick(attributes, common))
