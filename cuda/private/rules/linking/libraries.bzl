"""Builds the linker inputs of a CUDA library, so that programs find it, and what it opens with dlopen, at run time."""

load("@cuda_configure_support//:cc.bzl", "cc")
load("//cuda/private/util:cc_toolchain.bzl", "configure_features", "find_toolchain")
load(":identity.bzl", "IdentityInfo")
load(":static_runtime.bzl", "STATIC_RUNTIME", "as_shared_library")

# All shared libraries go in this one directory of Bazel's _solib, where one search path finds them all.
# cudacc recognises the directory by this name.
_SOLIB_DIR = "cuda_libraries"

# The forward-compatibility driver has its own directory, so that only the programs that depend on it load it.
_DRIVER_SOLIB_DIR = "cuda_driver"

# A user's shared library is loaded from a sibling directory in _solib. Bazel's own search paths assume bazel-bin.
_FROM_SOLIB = "-Wl,-rpath,$ORIGIN/../"

# The search path is then a DT_RPATH, which also serves the libraries that a program loads.
_INHERITED_SEARCH_PATH = "-Wl,--disable-new-dtags"

def _library(ctx, **files):
    toolchain = find_toolchain(ctx)
    return cc.common.create_library_to_link(
        actions = ctx.actions,
        cc_toolchain = toolchain,
        feature_configuration = configure_features(ctx, toolchain),
        **files
    )

def _empty_archive(ctx, name):
    archive = ctx.actions.declare_file(name)
    ctx.actions.write(archive, "!<arch>\n")
    return archive

def archive_to_link(ctx, archive, **other_forms):
    """Returns the LibraryToLink of an archive that serves programs and shared libraries alike."""
    return _library(ctx, static_library = archive, pic_static_library = archive, **other_forms)

def _empty_library(ctx, name):
    """Returns an empty static library. cc_shared_library drops the flags of a linker input that has none."""
    return _library(ctx, static_library = _empty_archive(ctx, name))

def _solib_dir(ctx):
    prefix = ctx.attr.identity[IdentityInfo].solib_prefix if ctx.attr.identity else ""
    return prefix + (_DRIVER_SOLIB_DIR if ctx.attr.is_driver else _SOLIB_DIR)

def _interface_library(ctx, file, purpose):
    """Returns a library that is linked and not shipped. Bazel gives programs a search path to its directory."""
    place = "{}/lib{}_{}.ifso".format(_solib_dir(ctx), ctx.label.name, purpose)
    return _library(ctx, interface_library = file, interface_library_symlink_path = place)

def _windows_libraries(ctx):
    # Bazel copies each DLL beside the program. Plugins are listed only to be copied, so they share an import library.
    dlls = (ctx.files.shared or [None]) + ctx.files.plugins
    own, further = ctx.files.import_library[0], ctx.files.import_library[1:]
    return ([_library(ctx, interface_library = own, dynamic_library = dll) for dll in dlls] +
            [_library(ctx, interface_library = file) for file in further])

def _solib_symlink(ctx, file, name):
    return dict(dynamic_library = file, dynamic_library_symlink_path = _solib_dir(ctx) + "/" + name)

def _shared_libraries(ctx, files):
    return [_library(ctx, **_solib_symlink(ctx, file, file.basename)) for file in files]

def _static_library(ctx, archive, is_elf):
    shared = as_shared_library(ctx, archive) if is_elf and archive.basename == STATIC_RUNTIME else None
    return archive_to_link(ctx, archive, **(_solib_symlink(ctx, shared, shared.basename) if shared else {}))

def _unversioned_symlinks(ctx):
    """Returns a libcudnn.so beside libcudnn.so.9. A -lcudnn in linkopts would otherwise find another install's."""
    names = {file.basename.partition(".so.")[0] + ".so": file for file in ctx.files.shared if ".so." in file.basename}
    return [_library(ctx, **_solib_symlink(ctx, file, name)).dynamic_library for name, file in names.items()]

def _cxx_runtime_flags(ctx):
    if not ctx.attr.cxx_runtime_dirs:
        return []
    directory = ctx.attr.cxx_runtime_dirs.get(find_toolchain(ctx).compiler_executable)
    return ["-Wl,-rpath," + directory] if directory else []

def component_linking(ctx, inputs, lacks_origin):
    """Works out a component's own part of a link.

    Args:
      ctx: The context of a cuda_component.
      inputs: Further files that links depend on.
      lacks_origin: Whether this library, or one that it opens, lacks $ORIGIN in its search path.

    Returns:
      A struct of `context`, a LinkingContext, and `loaded`, the files for runfiles.
    """
    flags, loaded = ctx.attr.linkopts + _cxx_runtime_flags(ctx), []

    # --cpu can choose a toolchain for macOS without changing the target platform.
    is_elf = ctx.attr.is_elf and find_toolchain(ctx).libc != "macosx"
    only_opens = ctx.attr.opens and not ctx.files.shared and is_elf
    if ctx.files.import_library:
        libraries = _windows_libraries(ctx)
    else:
        shared = _shared_libraries(ctx, ctx.files.shared + ctx.files.bundled)
        loaded = [library.dynamic_library for library in shared + _shared_libraries(ctx, ctx.files.plugins)]
        libraries = shared + [_static_library(ctx, file, is_elf) for file in ctx.files.static]

        # The stub's symlink does not have its soname, so the loader never takes the stub for the driver.
        libraries += [_interface_library(ctx, file, "stub") for file in ctx.files.stub]
    if is_elf:
        if only_opens:
            libraries.append(_interface_library(ctx, _empty_archive(ctx, ctx.label.name + ".loader.ifso"), "loader"))
        if loaded or only_opens:
            flags.append(_FROM_SOLIB + _solib_dir(ctx))
        if not ctx.attr.is_driver:
            inputs = inputs + _unversioned_symlinks(ctx)
        if lacks_origin:
            flags.append(_INHERITED_SEARCH_PATH)
        if (flags or inputs) and not ctx.files.static:
            libraries.append(_empty_library(ctx, "lib{}.empty.a".format(ctx.label.name)))
    linker_input = cc.common.create_linker_input(
        owner = ctx.label,
        libraries = depset(libraries),
        user_link_flags = depset(flags),
        additional_inputs = depset(inputs),
    )
    return struct(context = cc.common.create_linking_context(linker_inputs = depset([linker_input])), loaded = loaded)
