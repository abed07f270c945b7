package detect

// This file finds the forward-compatibility driver (cuda-compat), which runs a newer CUDA on an older kernel driver.

import (
	"path"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// compatDirs are the driver's directories in NVIDIA's packages and archives, in NVIDIA's containers, and in conda.
const compatDirs = "compat compat/lib.real cuda-compat"

// findCompatDriver must never return the machine's own driver, so it searches ordinary library directories only under a
// prefix that the user set or pinned.
func (f *Finder) findCompatDriver(row *catalog.Component) (*Component, *diag.Diagnostic) {
	prefixes := f.prefixesOf(f.chosen.places, ".")
	isNamed := f.pathSetting(row).IsSet()
	if isNamed {
		prefixes = f.userPaths(settings.Named(row.PathSettings[0]), "libcuda.so.1")
	}
	drivers := &place{}
	var looked []string
	for _, prefix := range prefixes {
		drivers.lib = f.appendExisting(drivers.lib, prefix, compatDirs)
		looked = append(looked, f.join(prefix, "compat"))
		if isNamed || f.pin != nil {
			drivers.lib = appendNew(drivers.lib, f.place(prefix).lib...)
		}
	}
	lib, rejected := f.findLibrary(row, []*place{drivers}, nil, nil)
	if lib == nil {
		return nil, diag.New(diag.ComponentNotFound, "%s was not found for CUDA %s.", row.Title, f.cuda).
			Looked("libcuda.so.1", appendNew(looked, drivers.lib...)).Because(rejected...).
			WithFix("Install the package cuda-compat, or set %s to its directory.", row.PathSettings[0])
	}
	file := f.host.Resolve(lib.path)
	found := &Component{
		Version:     catalog.SuffixOf(path.Base(file)),
		Soname:      lib.soname,
		Library:     file,
		LacksOrigin: lib.lacksOrigin,
	}
	found.addPlugins(f.findPlugins(row, lib))
	return found, nil
}
