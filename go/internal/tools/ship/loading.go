package ship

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

// addAliases adds a link for each name but its own by which a library is asked for.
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

// installedNames has the long name that a plugin was installed under. cuDNN asks for that first, and would get the other
// machine's copy.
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

// relocate turns the search path of the program, or of a file that Bazel linked, to the bundle's libraries.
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

// searchPathOf has an entry for each place, since $ORIGIN is the directory of the link that a library is opened by.
func searchPathOf(dest string, linkPaths []string) []string {
	searchPath := []string{strings.TrimSuffix("$ORIGIN/"+relative(path.Dir(dest), libraryDir), "/.")}
	for _, other := range linkPaths {
		dir := path.Dir(other)
		if dir == path.Dir(dest) {
			continue
		}
		// By way of the runfiles' own name, so that from another place it leads nowhere, and not out of the bundle.
		runfiles := strings.Split(dir, "/")[1]
		entry := "$ORIGIN/" + relative(dir, "bin") + "/" + runfiles + "/../../" + libraryDir
		if !slices.Contains(searchPath, entry) {
			searchPath = append(searchPath, entry)
		}
	}
	return searchPath
}

// needsProgramsSearchPath reports whether a file needs bundled libraries, and has no other way to them.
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

// systemDirs are where Linux has its own libraries, and those of a cross compiler's target.
var systemDirs = []string{"/lib*", "/usr/lib*", "/lib/*-linux-*", "/usr/lib/*-linux-*", "/usr/*-linux-*/lib"}

// LeftOut returns the libraries that are needed, and that are neither in the bundle nor among this system's own.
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
