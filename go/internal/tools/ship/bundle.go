// Package ship prepares built files to run on other machines: a program as a bundle with its libraries, or a shared
// library as the extension module of a Python wheel.
package ship

import (
	"bytes"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/driver/config"
)

const libraryDir = "lib"

// File is a file, link or empty directory in a bundle.
type File struct {
	// Source is the path of the action's input.
	Source string
	// Edited replaces the source's content unless it is nil.
	Edited []byte
	// LinkTo is set for a symbolic link, which has no Source. It is relative to the link's directory.
	LinkTo           string
	isEmptyDirectory bool
	// linkPaths are the bundle's links that replace copies of this file.
	linkPaths []string
	// elf is empty unless the file is an ELF file.
	elf binfile.SharedLibrary
	// isCuda is set for a library from the CUDA repository, which is shipped unchanged.
	isCuda bool
}

// Bundle maps each path in the bundle to its file.
type Bundle map[string]*File

func readFile(source string) (*File, error) {
	opened, err := os.Open(source)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	elf, _ := binfile.ReadELF(opened) // A data file is not ELF, which is no error.
	return &File{Source: source, elf: elf}, nil
}

// NewBundle lays out a program with its libraries and data. runfiles maps a path in the runfiles tree to an input's
// path.
func NewBundle(program string, runfiles map[string]string) (Bundle, error) {
	main, err := readFile(program)
	if err != nil {
		return nil, err
	}
	if main.elf.CPU == "" {
		return nil, diag.New(diag.CannotShip, "%s is not a Linux program.", program).
			WithFix("Name a cc_binary or a cuda_binary, and build for Linux.")
	}
	dest := "bin/" + path.Base(program)
	b := Bundle{dest: main}
	if err := b.addRunfiles(dest+".runfiles", program, runfiles); err != nil {
		return nil, err
	}
	b.dropUnusedRuntime()
	b.addAliases()
	if err := b.addPrivateLibraries(); err != nil {
		return nil, err
	}
	b.replaceCopiesWithLinks()
	for _, dest := range b.paths() {
		if err := b.relocate(dest, b[dest] == main); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b Bundle) paths() []string { return slices.Sorted(maps.Keys(b)) }

// isInSolib reports whether a path is in a _solib directory, where Bazel stages shared libraries for the loader.
func isInSolib(name string) bool { return strings.Contains("/"+name, "/_solib_") }

func isDriver(soname string) bool {
	row := catalog.OfSoname(soname)
	return row != nil && row.Form == catalog.Driver
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}

func haveSameContent(a, b string) bool {
	if isSameFile(a, b) {
		return true
	}
	first, _ := os.ReadFile(a)
	second, err := os.ReadFile(b)
	return err == nil && bytes.Equal(first, second)
}

func (b Bundle) addLibrary(name string, file *File) error {
	other := b[libraryDir+"/"+name]
	if other == nil {
		b[libraryDir+"/"+name] = file
	} else if !haveSameContent(other.Source, file.Source) {
		return diag.New(diag.CannotShip, "Two libraries of this program are called %s.", name).
			Because(other.Source, file.Source).
			WithFix("Rename one, or depend on only one.")
	}
	return nil
}

// dropUnusedRuntime removes libcudart.so if no file needs it. A program with the static runtime may still have it in
// its runfiles.
func (b Bundle) dropUnusedRuntime() {
	var needed []string
	for _, file := range b {
		needed = append(needed, file.elf.Needed...)
	}
	maps.DeleteFunc(b, func(_ string, file *File) bool {
		isRuntime := file.isCuda && catalog.OfSoname(file.elf.Soname) == catalog.Named(catalog.Runtime)
		return isRuntime && !slices.Contains(needed, file.elf.Soname)
	})
}

// addPrivateLibraries adds the libraries that are found through absolute search paths, such as the C++ library of a
// compiler that is not the system's.
func (b Bundle) addPrivateLibraries() error {
	for queue := b.paths(); len(queue) > 0; queue = queue[1:] {
		file := b[queue[0]]
		for _, soname := range file.elf.Needed {
			dest := libraryDir + "/" + soname
			if file.isCuda || b[dest] != nil || isDriver(soname) {
				continue
			}
			source := findPrivate(soname, file.elf.SearchPath)
			if source == "" && catalog.OfSoname(soname) != nil {
				return diag.New(diag.CannotShip, "%s needs %s, which is not among its runfiles.", file.Source, soname).
					WithFix("Add that library's target to the deps of the bundled program. " +
						"A cuda_extension is for a wheel, and includes no CUDA libraries.")
			}
			if source == "" {
				continue // A system library, which the other machine supplies.
			}
			private, err := readFile(source)
			if err != nil {
				return err
			}
			private.elf.SearchPath = append(private.elf.SearchPath, path.Dir(source))
			b[dest], queue = private, append(queue, dest)
		}
	}
	return nil
}

// findPrivate searches the absolute entries of a search path, except the system's own directories. It returns "" if
// none has the library.
func findPrivate(soname string, searchPath []string) string {
	for _, dir := range searchPath {
		isSystems := config.Exists(dir + "/libc.so.6")
		if path.IsAbs(dir) && !isSystems && config.Exists(dir+"/"+soname) {
			return dir + "/" + soname
		}
	}
	return ""
}
