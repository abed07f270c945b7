"""Tells apart the kinds of file in `srcs`, by their extensions as Bazel's C++ rules do."""

CUDA_SOURCE = "CUDA source"
CC_SOURCE = "C, C++ or assembly source"
CC_HEADER = "header that the C++ rules know"
CUDA_HEADER = "header that the C++ rules do not know"
PREBUILT = "object or library"

_EXTENSIONS = {
    CC_HEADER: ["h", "hh", "hpp", "hxx", "h++", "H", "inc", "inl", "ipp", "tlh", "tli"],
    CC_SOURCE: ["c", "cc", "cpp", "cxx", "c++", "C", "s", "S", "asm"],
    CUDA_HEADER: ["cuh", "cuinl", "tcc"],
    CUDA_SOURCE: ["cu"],
    PREBUILT: ["o", "obj", "a", "lo", "lib", "so", "dylib", "dll"],
}

_KINDS = {extension: kind for kind, extensions in _EXTENSIONS.items() for extension in extensions}

def extensions_of(kinds):
    """Returns the extensions of some kinds of file, without their dots."""
    return [extension for kind in kinds for extension in _EXTENSIONS[kind]]

SOURCE_EXTENSIONS = extensions_of([CC_HEADER, CC_SOURCE, CUDA_HEADER, CUDA_SOURCE])

def kind_of(name):
    """Says which kind a file is.

    Args:
      name: The name of the file, or of its target.

    Returns:
      One of the kinds, or None.
    """
    _, is_library, version = name.rpartition(".so.")
    if is_library and version[:1].isdigit():
        return PREBUILT
    _, has_extension, extension = name.rpartition(".")
    return _KINDS.get(extension) if has_extension else None

def has_kind(name, kinds):
    """Says whether a file is of one of some kinds. None stands for a name with no known extension."""
    return kind_of(name) in kinds

def sort_files(targets):
    """Sorts a rule's `srcs` by kind. Like the C++ rules, it ignores unknown files of a target that has known ones.

    Args:
      targets: The value of the attribute.

    Returns:
      A list of files for each kind.
    """
    by_kind = {kind: {} for kind in _EXTENSIONS}
    for target in targets:
        files = target[DefaultInfo].files.to_list()
        for file in files:
            if file.is_directory:
                fail("error[bad-attribute]: srcs has the directory {}, ".format(file.short_path) +
                     "and CUDA sources must be named one by one.\n" +
                     "  Fix: List its files. If it has headers, put it in hdrs; if plain C++, in a cc_library.")
        known = [file for file in files if kind_of(file.basename)]
        if files and not known:
            endings = " ".join(["." + extension for extension in _KINDS])
            fail("error[bad-attribute]: srcs has {}, which gives no source, header or library.\n".format(target.label) +
                 "  Fix: Put it in hdrs if it is included, or give it one of these endings: " + endings)
        for file in known:
            by_kind[kind_of(file.basename)][file] = True
    return {kind: files.keys() for kind, files in by_kind.items()}
