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
	// otherPlaces are the links that stand for copies of the file.
	otherPlaces []string
	// loads is empty unless it is a linked ELF file.
	loads binfile.SharedLibrary
	// ofCuda is set for a library of the CUDA repository, which is shipped as it is.
	ofCuda bool
}

// Bundle has its files by their places.
type Bundle map[string]*File

func readFile(source string) (*File, error) {
	opened, err := os.Open(source)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	loads, _ := binfile.ReadELF(opened) // Data loads nothing.
	return &File{Source: source, loads: loads}, nil
}

// NewBundle lays out a program with its runfiles, which are given by their paths from the root of the runfiles.
func NewBundle(program string, runfiles map[string]string) (Bundle, error) {
	main, err := readFile(program)
	if err != nil {
		return nil, err
	}
	if main.loads.CPU == "" {
		return nil, diag.New(diag.CannotShip, "%s is not a Linux program.", program).
			WithFix("Name a cc_binary or a cuda_binary, and build for Linux.")
	}
	place := "bin/" + path.Base(program)
	b := Bundle{place: main}
	if err := b.addRunfiles(place+".runfiles", program, runfiles); err != nil {
		return nil, err
	}
	b.dropUnusedRuntime()
	b.addOtherNames()
	if err := b.addNeeded(); err != nil {
		return nil, err
	}
	b.linkCopies()
	for _, place := range b.places() {
		if err := b.relocate(place, b[place] == main); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b Bundle) places() []string { return slices.Sorted(maps.Keys(b)) }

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
		needed = append(needed, file.loads.Needed...)
	}
	maps.DeleteFunc(b, func(_ string, file *File) bool {
		isRuntime := file.ofCuda && catalog.OfSoname(file.loads.Soname) == catalog.Named(catalog.Runtime)
		return isRuntime && !slices.Contains(needed, file.loads.Soname)
	})
}

// addNeeded adds what the files find only through paths of this machine, such as a private compiler's C++ library.
func (b Bundle) addNeeded() error {
	for queue := b.places(); len(queue) > 0; queue = queue[1:] {
		file := b[queue[0]]
		for _, soname := range file.loads.Needed {
			place := libraryDir + "/" + soname
			if file.ofCuda || b[place] != nil || isDriver(soname) {
				continue
			}
			source := findPrivate(soname, file.loads.SearchPath)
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
			private.loads.SearchPath = append(private.loads.SearchPath, path.Dir(source))
			b[place], queue = private, append(queue, place)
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
