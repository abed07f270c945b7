package ship

// This file makes the dynamic loader find a bundle's libraries.

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/driver/link"
)

// addAliases adds a link for each other name by which a library may be loaded.
func (b Bundle) addAliases() {
	for _, dest := range b.paths() {
		if path.Dir(dest) != libraryDir {
			continue
		}
		file := b[dest]
		names := []string{file.elf.Soname}
		if file.isCuda {
			names = installedNames(file)
		}
		for _, name := range names {
			if name == path.Base(name) && b[libraryDir+"/"+name] == nil {
				b[libraryDir+"/"+name] = &File{LinkTo: path.Base(dest)}
			}
		}
	}
}

// installedNames returns a plugin's full file name, such as libcudnn_ops.so.9.14.0. cuDNN tries that name first, and
// would otherwise load the other machine's copy.
func installedNames(file *File) []string {
	installed, _ := filepath.EvalSymlinks(file.Source)
	name := filepath.Base(installed)
	if catalog.IsPlugin(file.elf.Soname) && strings.HasPrefix(name, file.elf.Soname+".") {
		return []string{name}
	}
	return nil
}

// isSolibEntry reports whether an entry of a search path leads to the libraries that Bazel staged.
func isSolibEntry(dir string) bool {
	return isInSolib(dir) || path.Base(dir) == link.SolibDir || path.Base(dir) == link.DriverSolibDir
}

// relocate points the search path of the program, or of a library that Bazel linked, at the bundle's lib directory.
func (b Bundle) relocate(dest string, isProgram bool) error {
	file := b[dest]
	if !isProgram && !slices.ContainsFunc(file.elf.SearchPath, isSolibEntry) {
		return nil
	}
	content, err := os.ReadFile(file.Source)
	if err != nil {
		return err
	}
	dynamic, err := binfile.EditDynamic(content)
	if dynamic == nil && err == nil {
		return nil // It is linked statically.
	}
	searchPath := searchPathOf(dest, file.linkPaths)
	if err == nil {
		err = dynamic.SetSearchPath(searchPath)
	}
	if errors.Is(err, binfile.ErrNoRoom) && !b.needsProgramsSearchPath() {
		err = nil
		if len(file.elf.SearchPath) > 0 {
			err = dynamic.SetSearchPath(nil)
		}
	}
	if err != nil {
		return diag.New(diag.CannotShip, "%s cannot be made to find the bundle's libraries: %v.", file.Source, err).
			WithFix("Add this to its linkopts: -Wl,-rpath,%s",
				strings.ReplaceAll(strings.Join(searchPath, ":"), "$", "$$"))
	}
	file.Edited = content
	return nil
}

// searchPathOf returns an entry for the file and for each link to it, since $ORIGIN is the directory of the link
// through which a library is opened.
func searchPathOf(dest string, linkPaths []string) []string {
	searchPath := []string{strings.TrimSuffix("$ORIGIN/"+relative(path.Dir(dest), libraryDir), "/.")}
	for _, other := range linkPaths {
		dir := path.Dir(other)
		if dir == path.Dir(dest) {
			continue
		}
		// The entry passes through the runfiles directory by name. Seen from another link it is then a missing path,
		// and cannot lead out of the bundle.
		runfiles := strings.Split(dir, "/")[1]
		entry := "$ORIGIN/" + relative(dir, "bin") + "/" + runfiles + "/../../" + libraryDir
		if !slices.Contains(searchPath, entry) {
			searchPath = append(searchPath, entry)
		}
	}
	return searchPath
}

// needsProgramsSearchPath reports whether some file can find its bundled libraries only through the program's search
// path.
func (b Bundle) needsProgramsSearchPath() bool {
	isBundled := func(soname string) bool { return b[libraryDir+"/"+soname] != nil }
	for dest, file := range b {
		isData := path.Dir(dest) != "bin"
		findsThem := path.Dir(dest) == libraryDir || isData && slices.ContainsFunc(file.elf.SearchPath, isSolibEntry)
		if !findsThem && slices.ContainsFunc(file.elf.Needed, isBundled) {
			return true
		}
	}
	return false
}

// systemDirs hold the system's libraries, and those of a cross compiler's target.
var systemDirs = []string{"/lib*", "/usr/lib*", "/lib/*-linux-*", "/usr/lib/*-linux-*", "/usr/*-linux-*/lib"}

// LeftOut returns the needed libraries that are neither in the bundle nor among the system's.
func (b Bundle) LeftOut() (sonames []string) {
	isShipped := map[string]bool{}
	for dest := range b {
		isShipped[path.Base(dest)] = true
	}
	for _, file := range b {
		for _, soname := range file.elf.Needed {
			isSystems := func(dir string) bool {
				found, _ := filepath.Glob(dir + "/" + soname)
				return len(found) > 0
			}
			if !file.isCuda && !isShipped[soname] && !isDriver(soname) && !slices.ContainsFunc(systemDirs, isSystems) {
				sonames = append(sonames, soname)
			}
		}
	}
	slices.Sort(sonames)
	return slices.Compact(sonames)
}
