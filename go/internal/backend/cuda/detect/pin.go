package detect

// This file adapts the search to a pinned toolkit, whose libraries are downloaded by separate repositories.

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// Pin describes a pinned toolkit. It replaces the search, and the settings that name an installed toolkit's paths or
// versions.
type Pin struct {
	// Source names the pin in messages.
	Source string
	// Prefixes are the directories of the unpacked archives. There is at least one.
	Prefixes []string
	// Release returns the version of a library that another repository downloads, or why the pin lacks that library.
	Release func(*catalog.Component) (version.V, *diag.Diagnostic)
}

// NewPinnedFinder prepares a search in the archives of a pinned toolkit.
func NewPinnedFinder(h *host.Machine, s *settings.Settings, target Target, pin Pin) *Finder {
	f := NewFinder(h, s, target)
	f.pin = &pin
	return f
}

// comesFromPin reports whether a component is downloaded separately, and so is not searched for. An add-on whose path
// is set is searched for at that path instead.
func (f *Finder) comesFromPin(row *catalog.Component) bool {
	if f.pin == nil {
		return false
	}
	if !row.IsAddOn() {
		return row.Archive != ""
	}
	isSet := func(name string) bool { return f.settings.GetNamed(name).IsSet() }
	pinWins := row.PinBeatsPath && !f.settings.IsLocal(settings.Named(row.PathSettings[0]))
	return pinWins || !slices.ContainsFunc(row.PathSettings, isSet)
}

// reportIgnoredSettings warns, once, of all the settings that have no effect because the toolkit is pinned.
func (f *Finder) reportIgnoredSettings(toolkit *Toolkit) {
	ignored := []settings.Value{f.settings.Get(settings.ToolkitPath), f.settings.Get(settings.CudaPaths)}
	if wanted := f.settings.Get(settings.CudaVersion); !wanted.Version.Matches(toolkit.Version) {
		ignored = append(ignored, wanted)
	}
	for _, row := range catalog.Components {
		found, wanted := toolkit.Components[row.Name], f.settings.GetNamed(row.VersionSetting)
		switch {
		case !f.comesFromPin(row):
			ignored = append(ignored, f.settings.GetNamed(row.PinSetting))
		case found != nil && !wanted.Version.Matches(found.Version):
			ignored = append(ignored, f.pathSetting(row), wanted)
		default:
			ignored = append(ignored, f.pathSetting(row))
		}
	}
	var names []string
	for _, value := range ignored {
		if value.IsSet() {
			names = append(names, value.Source)
		}
	}
	if len(names) > 0 {
		const format = "With %s, these have no effect: %s."
		f.Problems.Add(diag.New(diag.IgnoredSetting, format, f.pin.Source, strings.Join(names, ", ")).
			Because("A pin overrides the toolkit's paths and versions, and an add-on's path overrides its pin."))
	}
}

// addDeferred records a component and its parts as deferred, or as missing if the pin lacks them.
func (f *Finder) addDeferred(toolkit *Toolkit, row *catalog.Component) {
	release, problem := f.pin.Release(row)
	if problem != nil {
		f.markMissing(toolkit, row, problem)
		return
	}
	for _, member := range row.Family() {
		toolkit.Components[member.Name] = f.deferred(member, release)
	}
}

// deferred describes a pinned library that another repository downloads.
func (f *Finder) deferred(row *catalog.Component, release version.V) *Component {
	found := &Component{Version: release, Deferred: true}
	if row.Suffix != nil && release != nil {
		found.Soname = catalog.SharedName(host.Linux, row.Library, row.Suffix(f.cuda, release).String())
	}
	return found
}

// FindPinnedLibrary finds one component and its parts in the archives that were downloaded for it. All other components
// are listed as deferred, since it may depend on them. stated is the version that the user gave, or nil.
func (f *Finder) FindPinnedLibrary(cuda version.V, row *catalog.Component, stated version.V) *Toolkit {
	f.cuda = cuda
	f.chosen = install{Install{Path: f.pin.Prefixes[0]}, f.placesFor(cuda, f.pin.Prefixes)}
	toolkit := &Toolkit{
		Version:    cuda,
		Path:       f.chosen.Path,
		Components: map[string]*Component{},
		Headers:    map[string][]Entry{},
	}
	for _, other := range catalog.Components {
		switch {
		case other == row || other.PartOf != "":
		case f.comesFromPin(other):
			f.addDeferred(toolkit, other)
		default:
			for _, ofCore := range other.Family() {
				toolkit.Components[ofCore.Name] = f.deferred(ofCore, cuda)
			}
		}
	}
	f.addWithParts(toolkit, row)
	if found := toolkit.Components[row.Name]; found != nil && !found.Version.Matches(stated) {
		const format = "The archive that is listed as %s %s holds %s."
		problem := diag.New(diag.VersionMismatch, format, row.Title, stated, found.Version).
			WithFix("Correct its version or its URL in %s.", settings.PinnedArchives.Attribute)
		f.markMissing(toolkit, row, problem)
	}
	f.resolveDependencies(toolkit)
	return toolkit
}

// markMissing removes a component and its parts, and reports the problem for each.
func (f *Finder) markMissing(toolkit *Toolkit, row *catalog.Component, problem *diag.Diagnostic) {
	delete(toolkit.Headers, row.Name)
	for _, member := range row.Family() {
		delete(toolkit.Components, member.Name)
		same := *problem
		f.Problems.Add(same.OnlyFor(member.Name))
	}
}
