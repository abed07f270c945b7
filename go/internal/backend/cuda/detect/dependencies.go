package detect

// This file works out which components depend on which.

import (
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
)

// resolveDependencies fills in each component's Needs and Opens, and removes the components that could not be loaded,
// directly or because of a library that they need.
func (f *Finder) resolveDependencies(toolkit *Toolkit) {
	for _, row := range catalog.Components {
		if found, ok := toolkit.Components[row.Name]; ok {
			f.resolveSonames(toolkit, row, found)
		}
	}
	absent := func(name string) bool { return toolkit.Components[name] == nil }
	for name, found := range toolkit.Components {
		if found.Deferred {
			continue // The repository that downloads it resolves its dependencies.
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
		// A library that loads nothing needs no $ORIGIN in its search path.
		if len(found.Needs)+len(found.Opens)+len(found.Plugins)+len(found.Bundled) == 0 {
			found.LacksOrigin = false
		}
	}
}

// resolveSonames matches a library's DT_NEEDED entries to components.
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
		f.removeUnloadable(toolkit, row, needed, soname)
		return
	}
}

// removeUnloadable removes a component that cannot be loaded without a missing library, and those that need it.
func (f *Finder) removeUnloadable(toolkit *Toolkit, row, missing *catalog.Component, soname string) {
	removed := toolkit.Components[row.Name]
	const format = "%s (%s) cannot be loaded without %s, which CUDA %s in %s does not have."
	problem := diag.New(diag.ComponentNotFound, format, row.Title, removed.Library, soname, f.cuda, toolkit.Path)
	f.Problems.Add(problem.WithFix("Install %s of the same release.", missing.Title).OnlyFor(row.Name))
	delete(toolkit.Components, row.Name)
	for _, other := range catalog.Components {
		found := toolkit.Components[other.Name]
		if found != nil && slices.Contains(found.neededSonames, removed.Soname) {
			f.removeUnloadable(toolkit, other, missing, soname)
		}
	}
}

// hasSoname reports whether the component's library has the given soname. A deferred library whose soname is unknown is
// assumed to have it.
func (c *Component) hasSoname(soname string) bool {
	return c.Soname == soname || c.Deferred && c.Soname == ""
}

// addAsPlugin adds a needed library to found's plugins. It serves for a toolkit library that is installed without its
// headers, and so is not a component. An empty soname accepts any version.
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
