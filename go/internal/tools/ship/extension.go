package ship

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
)

// Extension describes a shared library that will be installed as part of a wheel.
type Extension struct {
	// Depth is the number of directories between site-packages and the library.
	Depth int
	// SiteDirs are further directories to search for libraries, relative to site-packages.
	SiteDirs []string
	// CUDA is the release that the library was built with.
	CUDA version.V
}

// Relocate edits a library's content so that its search path leads to NVIDIA's wheels, and to no directory of this
// machine.
func (e Extension) Relocate(name string, content []byte) error {
	elf, err := binfile.ReadELF(bytes.NewReader(content))
	if err != nil {
		return diag.New(diag.CannotShip, "%s is not a Linux library.", name).WithFix("Build extensions for Linux.")
	}
	dynamic, err := binfile.EditDynamic(content)
	if err != nil {
		return err
	}
	// Plugins were linked only so that the toolkit's copies are found. A wheel's plugins may have other sonames.
	used := binfile.ReadSymbolVersions(bytes.NewReader(content)).Needed
	isOnlyOpened := func(soname string) bool {
		return catalog.IsPlugin(soname) && catalog.SuffixOf(soname) != nil && used[soname] == nil
	}
	if err := dynamic.DropNeeded(isOnlyOpened); err != nil {
		return err
	}
	searchPath := []string{"$ORIGIN"}
	for _, dir := range slices.Concat(e.wheelDirs(elf.Needed), e.SiteDirs) {
		searchPath = append(searchPath, "$ORIGIN/"+strings.Repeat("../", e.Depth)+path.Clean(dir))
	}
	return dynamic.SetSearchPath(append(searchPath, portableEntries(elf.SearchPath)...))
}

// portableEntries returns the $ORIGIN entries of a search path that came from the user's linkopts, and not from Bazel.
func portableEntries(searchPath []string) []string {
	return slices.DeleteFunc(searchPath, func(dir string) bool {
		return !strings.HasPrefix(dir, "$ORIGIN/") || isSolibEntry(dir) || strings.Contains(dir, ".runfiles/")
	})
}

// wheelDirs returns the directories of NVIDIA's wheels that hold some libraries and their dependencies. CUDA 12's and
// CUDA 13's wheels have different layouts. The toolkit's own layout comes first, since some sonames are in both.
func (e Extension) wheelDirs(sonames []string) []string {
	var rows []*catalog.Component
	for _, soname := range sonames {
		rows = append(rows, catalog.OfSoname(soname))
	}
	var dirs []string
	for seen := map[*catalog.Component]bool{nil: true}; len(rows) > 0; rows = rows[1:] {
		row := rows[0]
		if seen[row] || row.Form == catalog.Driver {
			continue
		}
		seen[row] = true
		if !slices.Contains(dirs, row.WheelDir()) {
			dirs = append(dirs, row.WheelDir())
		}
		for _, name := range slices.Concat(row.Needs, row.Opens) {
			rows = append(rows, catalog.Named(name))
		}
	}
	if e.CUDA.AtLeast(catalog.FirstWithOneWheelDir) {
		return append([]string{catalog.OneWheelDir(e.CUDA.Major())}, dirs...)
	}
	return append(dirs, catalog.OneWheelDir(catalog.FirstWithOneWheelDir))
}
