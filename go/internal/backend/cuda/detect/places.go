package detect

// This file decides which prefixes are searched for each component, once the toolkit is chosen.

import (
	"slices"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// placesOf returns the places to search for a component, in order.
func (f *Finder) placesOf(row *catalog.Component) []*place {
	prefixes := appendNew(f.prefixesOf(f.chosen.places, "."), f.listedPrefixes()...)
	if row.IsAddOn() {
		var places []*place
		for _, prefix := range f.addOnPrefixes(row, prefixes) {
			places = append(places, f.placeForAddOn(row, prefix))
		}
		return places
	}
	if f.host.OS == host.Linux && f.pin == nil && row.InUsr != nil && row.InUsr(f.cuda) {
		prefixes = appendNew(prefixes, "/usr")
	}
	return f.withCompiler(row, f.placesFor(f.cuda, prefixes))
}

// placeForAddOn puts the subdirectories for the toolkit's major release first, since one install may serve several.
func (f *Finder) placeForAddOn(row *catalog.Component, prefix string) *place {
	p := *f.place(prefix)
	if len(row.DirsByMajor) == 0 {
		return &p
	}
	withMajors := func(dirs []string) []string {
		var found []string
		for _, dir := range dirs {
			for _, start := range append(slices.Clone(row.DirsByMajor), "") {
				found = f.appendExisting(found, dir, start+f.cuda.First(1).String())
			}
		}
		return append(found, dirs...)
	}
	p.include, p.lib, p.bin = withMajors(p.include), withMajors(p.lib), withMajors(p.bin)
	return &p
}

// listedPrefixes returns the pin's prefixes, or those of TF_CUDA_PATHS. They are searched for every component.
func (f *Finder) listedPrefixes() []string {
	if f.pin != nil {
		return f.pin.Prefixes
	}
	return f.withPrefixes(f.userPaths(settings.CudaPaths, toolkitParts)...)
}

// pathSetting returns the value of a component's path setting. The value is unset if the component has no such setting.
func (f *Finder) pathSetting(row *catalog.Component) settings.Value {
	if len(row.PathSettings) == 0 {
		return settings.Value{}
	}
	return f.settings.GetNamed(row.PathSettings[0])
}

// addOnPrefixes returns the search order for an add-on, given the toolkit's prefixes.
func (f *Finder) addOnPrefixes(row *catalog.Component, toolkit []string) []string {
	prefixes := f.namedPrefixes(row)
	if f.pathSetting(row).IsSet() {
		return prefixes
	}
	prefixes = appendNew(prefixes, toolkit...)
	if f.pin != nil || f.settings.Get(settings.CudaPaths).IsSet() {
		return prefixes
	}
	for _, name := range settings.AddOnHints {
		prefixes = appendNew(prefixes, f.withPrefixes(f.settings.Hint(name).Paths...)...)
	}
	prefixes = appendNew(prefixes, f.settings.Get(settings.CondaPrefix).Paths...)
	prefixes = appendNew(prefixes, f.standardAddOns()...)
	// A hint may point into a toolkit of another major release, whose add-ons do not fit. /usr may hold add-ons for
	// any.
	return slices.DeleteFunc(prefixes, func(prefix string) bool {
		return prefix != "/usr" && !f.versionAt(f.place(prefix)).First(1).Matches(f.cuda)
	})
}

// namedPrefixes returns the prefixes from a component's own path settings.
func (f *Finder) namedPrefixes(row *catalog.Component) []string {
	var named []string
	for _, name := range row.PathSettings {
		variable := settings.Named(name)
		for _, given := range f.withPrefixes(f.userPaths(variable, row.Title+" ("+row.Markers[0]+")")...) {
			named = appendNew(named, given)
			if !f.hasHeaders(row, given) {
				named = appendNew(named, f.nestedPrefixes(given, true)...)
			}
		}
	}
	return named
}

func (f *Finder) hasHeaders(row *catalog.Component, prefix string) bool {
	for range f.headerSets(row, []*place{f.placeForAddOn(row, prefix)}) {
		return true
	}
	return false
}

// withCompiler adds nvcc's places for a component that is distributed with the compiler.
func (f *Finder) withCompiler(row *catalog.Component, places []*place) []*place {
	if row.Origin == catalog.WithCompiler {
		return slices.Concat(places, f.compilerPlaces)
	}
	return places
}
