package detect

import (
	"slices"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// Pin describes a pinned toolkit. It takes the place of the search, and of the settings that name an installed
// toolkit or its versions.
type Pin struct {
	// Source names it in messages.
	Source string
	// Prefixes are the archives that have been unpacked. There is at least one.
	Prefixes []string
	// Release returns the version of a library that is downloaded apart from them, or why the pin lacks it.
	Release func(*catalog.Component) (version.V, *diag.Diagnostic)
}

// NewPinnedFinder prepares a search in the archives of a pinned toolkit.
func NewPinnedFinder(h *host.Machine, s *settings.Settings, target Target, pin Pin) *Finder {
	f := NewFinder(h, s, target)
	f.pin = &pin
	return f
}

// leftToPin reports whether the pin answers for a row, so that it is not looked for. An add-on that cannot be pinned
// is looked for where its own settings say.
func (f *Finder) leftToPin(row *catalog.Component) bool {
	if f.pin == nil {
		return false
	}
	isSet := func(variable *settings.Variable) bool { return f.settings.Get(variable).IsSet() }
	return row.Archive != "" || row.IsAddOn() && !slices.ContainsFunc(row.PathSettings, isSet)
}

// takeFromPin records a row and its parts as deferred, or as missing if the pin lacks them.
func (f *Finder) takeFromPin(toolkit *Toolkit, row *catalog.Component) {
	release, problem := f.pin.Release(row)
	for _, member := range row.Family() {
		if problem != nil {
			same := *problem
			f.Problems.Add(same.Only(member.Name))
			continue
		}
		toolkit.Components[member.Name] = f.deferred(member, release)
	}
}

// deferred describes a pinned library that is not among the archives at hand.
func (f *Finder) deferred(row *catalog.Component, release version.V) *Component {
	found := &Component{Version: release, Deferred: true}
	if row.Suffix != nil {
		found.Soname = catalog.SharedName(host.Linux, row.Library, row.Suffix(f.cuda, release).String())
	}
	return found
}

// Library finds one row, and those that are part of it, in the pin's archives. The result has the pin's core and
// its other libraries as deferred, since the row may need them.
func (f *Finder) Library(cuda version.V, row *catalog.Component) *Toolkit {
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
		case f.leftToPin(other):
			f.takeFromPin(toolkit, other)
		default:
			for _, ofCore := range other.Family() {
				toolkit.Components[ofCore.Name] = f.deferred(ofCore, cuda)
			}
		}
	}
	f.family(toolkit, row)
	f.connect(toolkit)
	return toolkit
}
