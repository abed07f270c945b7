// Package ship makes what is built load on other machines: as a bundle, or as the extension of a wheel.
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

// File is one of a bundle.
type File struct {
	// Source is where the action finds it.
	Source string
	// Edited replaces the source's content unless it is nil.
	Edited []byte
	// LinkTo is set for a symbolic link, which has no source. It is a path from the link's directory.
	LinkTo           string
	isEmptyDirectory bool
	// linkPaths are the links that stand for copies of the file.
	linkPaths []string
	// elf is empty unless it is a linked ELF file.
	elf binfile.SharedLibrary
	// isCuda is set for a library of the CUDA repository, which is shipped as it is.
	isCuda bool
}

// Bundle has its files by their places.
type Bundle map[string]*File

func readFile(source string) (*File, error) {
	opened, err := os.Open(source)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	elf, _ := binfile.ReadELF(opened) // Data loads nothing.
	return &File{Source: source, elf: elf}, nil
}

// NewBundle lays out a program with its runfiles, which are given by their paths from the root of the runfiles.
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

// dropUnusedRuntime is for a program with the static runtime, whose libraries still bring the shared one along.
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

// addPrivateLibraries adds what the files find only through paths of this machine, such as a private compiler's C++ library.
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
						"A cuda_extension is for a wheel, and brings none.")
			}
			if source == "" {
				continue // The other machine has its own.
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

func findPrivate(soname string, searchPath []string) string {
	for _, dir := range searchPath {
		isSystems := config.Exists(dir + "/libc.so.6")
		if path.IsAbs(dir) && !isSystems && config.Exists(dir+"/"+soname) {
			return dir + "/" + soname
		}
	}
	return ""
}
