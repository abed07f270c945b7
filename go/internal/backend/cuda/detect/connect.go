package detect

import (
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
)

// connect records what each component needs of the others, and withdraws those that could not be loaded.
func (f *Finder) connect(toolkit *Toolkit) {
	for _, row := range catalog.Components {
		if found, ok := toolkit.Components[row.Name]; ok {
			f.connectSonames(toolkit, row, found)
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
				f.adoptAsPlugin(found, catalog.Named(opened), "")
			}
		}
		if len(found.Needs)+len(found.Opens)+len(found.Plugins)+len(found.Bundled) == 0 {
			found.LacksOrigin = false
		}
	}
}

// connectSonames follows the dependencies that a library's file names.
func (f *Finder) connectSonames(toolkit *Toolkit, row *catalog.Component, found *Component) {
	for _, soname := range found.neededSonames {
		needed := catalog.OfSoname(soname)
		if needed == nil || needed.Form != catalog.Shared || needed == row {
			continue
		}
		supplied := toolkit.Components[needed.Name]
		if supplied != nil && supplied.serves(soname) {
			found.Needs = appendNew(found.Needs, needed.Name)
			continue
		}
		if supplied == nil && f.adoptAsPlugin(found, needed, soname) {
			continue
		}
		problem := diag.New(diag.ComponentNotFound,
			"%s (%s) cannot be loaded without %s, which CUDA %s in %s does not have.",
			row.Title, found.Library, soname, f.cuda, toolkit.Path)
		f.Problems.Add(problem.WithFix("Install %s of the same release.", needed.Title).OnlyFor(row.Name))
		delete(toolkit.Components, row.Name)
	}
}

// serves reports whether the component is the library with a soname. A pinned one whose row cannot tell its soname
// is taken on trust.
func (c *Component) serves(soname string) bool {
	return c.Soname == soname || c.Deferred && c.Soname == ""
}

// adoptAsPlugin serves a library of the toolkit that is needed at run time and installed without its headers.
// An empty soname accepts any.
func (f *Finder) adoptAsPlugin(found *Component, needed *catalog.Component, soname string) bool {
	lib, _ := f.library(needed, f.chosen.places, f.cuda, catalog.SuffixOf(soname))
	if lib == nil || f.host.OS == host.Windows || needed.IsAddOn() || soname != "" && lib.soname != soname {
		return false
	}
	plugins := f.plugins(needed, lib)
	lib.path = f.resolveDir(lib.path)
	found.addPlugins(append(plugins, lib))
	for _, next := range needed.Needs {
		f.adoptAsPlugin(found, catalog.Named(next), "")
	}
	return true
}
