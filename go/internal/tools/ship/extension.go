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

// Extension is a shared library of a wheel.
type Extension struct {
	// Depth is how many directories below site-packages it is installed.
	Depth int
	// SiteDirs are further directories of site-packages that have libraries for it.
	SiteDirs []string
	// CUDA is the release that it was built with.
	CUDA version.V
}

// Relocate changes a linked library so that it finds NVIDIA's wheels, and names no directory of this machine.
func (e Extension) Relocate(name string, content []byte) error {
	elf, err := binfile.ReadELF(bytes.NewReader(content))
	if err != nil {
		return diag.New(diag.CannotShip, "%s is not a Linux library.", name).WithFix("Build extensions for Linux.")
	}
	dynamic, err := binfile.EditDynamic(content)
	if err != nil {
		return err
	}
	// These were linked only so that the toolkit's own copies are found. A wheel may have them in another release.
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

// portableEntries returns the entries of a search path that came from linkopts, and mean the same on any machine.
func portableEntries(searchPath []string) []string {
	return slices.DeleteFunc(searchPath, func(dir string) bool {
		return !strings.HasPrefix(dir, "$ORIGIN/") || isSolibEntry(dir) || strings.Contains(dir, ".runfiles/")
	})
}

// wheelDirs returns where wheels have some libraries, and those that these load. The generation that goes with the
// toolkit comes first, since some sonames are in both.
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
