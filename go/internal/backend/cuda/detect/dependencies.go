package detect

import (
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
)

// resolveDependencies records what each component needs of the others, and withdraws those that could not be loaded.
func (f *Finder) resolveDependencies(toolkit *Toolkit) {
	for _, row := range catalog.Components {
		if found, ok := toolkit.Components[row.Name]; ok {
			f.resolveSonames(toolkit, row, found)
		}
	}
	absent := func(name string) bool { return toolkit.Components[name] == nil }
	for name, found := range toolkit.Components {
		if found.Deferred {
			continue // Its own repository connects it.
		}
		row := catalog.Named(name)
		found.Needs = appendNew(found.Needs, slices.DeleteFunc(slices.Clone(row.Needs), absent)...)
		opens := row.OpensWith(f.cuda)
		found.Opens = slices.DeleteFunc(slices.Clone(opens), absent)
		for _, opened := range opens {
			if absent(opened) {
				f.addAsPlugin(found, catalog.Named(opened), "")
			}
		}
		if len(found.Needs)+len(found.Opens)+len(found.Plugins)+len(found.Bundled) == 0 {
			found.LacksOrigin = false
		}
	}
}

// resolveSonames follows the dependencies that a library's file names.
func (f *Finder) resolveSonames(toolkit *Toolkit, row *catalog.Component, found *Component) {
	for _, soname := range found.neededSonames {
		needed := catalog.OfSoname(soname)
		if needed == nil || needed.Form != catalog.Shared || needed == row {
			continue
		}
		supplied := toolkit.Components[needed.Name]
		if supplied != nil && supplied.hasSoname(soname) {
			found.Needs = appendNew(found.Needs, needed.Name)
			continue
		}
		if supplied == nil && f.addAsPlugin(found, needed, soname) {
			continue
		}
		problem := diag.New(diag.ComponentNotFound,
			"%s (%s) cannot be loaded without %s, which CUDA %s in %s does not have.",
			row.Title, found.Library, soname, f.cuda, toolkit.Path)
		f.Problems.Add(problem.WithFix("Install %s of the same release.", needed.Title).OnlyFor(row.Name))
		delete(toolkit.Components, row.Name)
	}
}

// hasSoname reports whether the component is the library with a soname. A pinned one whose row cannot tell its soname
// is taken on trust.
func (c *Component) hasSoname(soname string) bool {
	return c.Soname == soname || c.Deferred && c.Soname == ""
}

// addAsPlugin serves a library of the toolkit that is needed at run time and installed without its headers.
// An empty soname accepts any.
func (f *Finder) addAsPlugin(found *Component, needed *catalog.Component, soname string) bool {
	lib, _ := f.findLibrary(needed, f.chosen.places, f.cuda, catalog.SuffixOf(soname))
	if lib == nil || f.host.OS == host.Windows || needed.IsAddOn() || soname != "" && lib.soname != soname {
		return false
	}
	plugins := f.findPlugins(needed, lib)
	lib.path = f.resolveDir(lib.path)
	found.addPlugins(append(plugins, lib))
	for _, next := range needed.Needs {
		f.addAsPlugin(found, catalog.Named(next), "")
	}
	return true
}
