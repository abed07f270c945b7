package detect

// This file finds the headers and the library of each component in the catalog.

import (
	"cmp"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
)

// FindComponents fills in the toolkit's libraries and headers. A missing component gets an error that affects only the
// targets that use it.
func (f *Finder) FindComponents(toolkit *Toolkit) {
	toolkit.Components = map[string]*Component{}
	toolkit.Headers = map[string][]Entry{}
	if f.host.OS == host.Windows {
		clear(f.places) // Some directories are named after the toolkit's version, which is known only now.
	}
	for _, row := range catalog.Components {
		switch {
		case row.PartOf != "":
		case f.comesFromPin(row):
			f.addDeferred(toolkit, row)
		default:
			f.addWithParts(toolkit, row)
		}
	}
	toolkit.Headers[catalog.Runtime] = f.runtimeHeaders()
	f.resolveDependencies(toolkit)
	if f.pin != nil {
		f.reportIgnoredSettings(toolkit)
	}
}

// addWithParts finds a component and those that are part of it, all from the same copy of the headers.
func (f *Finder) addWithParts(toolkit *Toolkit, row *catalog.Component) {
	if row.Form == catalog.CarriedDriver {
		found, failure := f.findCompatDriver(row)
		f.addOrReport(toolkit, row, found, failure)
		return
	}
	places := f.placesOf(row)
	found, headers, failure := f.firstUsableCopy(row, places)
	if headers != nil {
		toolkit.Headers[row.Name] = f.headerEntries(row, *headers)
	}
	f.addOrReport(toolkit, row, found, failure)
	for _, part := range row.Parts() {
		if headers == nil || row.IsAddOn() && found == nil {
			same := *failure
			f.Problems.Add(same.OnlyFor(part.Name))
			continue
		}
		foundPart, problem := f.findComponent(part, *headers, f.withCompiler(part, places))
		if problem != nil {
			f.Problems.Add(problem.OnlyFor(part.Name))
			continue
		}
		toolkit.Components[part.Name] = foundPart
	}
}

// firstUsableCopy returns the first copy of a component that has the wanted version and a library. If there is none, it
// returns the reason, and the first headers of the wanted version, if any.
func (f *Finder) firstUsableCopy(row *catalog.Component, places []*place) (*Component, *headerSet, *diag.Diagnostic) {
	wanted := f.settings.GetNamed(row.VersionSetting)
	var headers *headerSet
	var incomplete, otherVersion *diag.Diagnostic
	for set := range f.headerSets(row, places) {
		if !f.suitsToolkit(row, set) {
			continue
		}
		stated := f.statedVersion(row, set)
		if !stated.Matches(wanted.Version) {
			otherVersion = cmp.Or(otherVersion, explainOtherVersion(row, wanted, set.dir, stated))
			continue
		}
		found, failure := f.findComponent(row, set, places)
		if failure == nil {
			return found, &set, nil
		}
		if headers == nil {
			headers, incomplete = &set, failure
		}
	}
	if incomplete == nil && otherVersion == nil {
		return nil, nil, f.explainNoHeaders(row, places)
	}
	return nil, headers, cmp.Or(incomplete, otherVersion)
}

// addOrReport adds a component if it was found, and otherwise reports the failure. The failure stops every build if the
// component is the runtime or a setting asks for it, and otherwise only the component's users.
func (f *Finder) addOrReport(toolkit *Toolkit, row *catalog.Component, found *Component, failure *diag.Diagnostic) {
	if found != nil {
		toolkit.Components[row.Name] = found
		return
	}
	setting := f.pathSetting(row)
	if setting.IsSet() {
		failure.Because("The place to look was set by " + setting.String() + ".")
	}
	if row.Name == catalog.Runtime || setting.IsSet() || f.settings.GetNamed(row.VersionSetting).IsSet() {
		fatal := *failure
		f.Problems.Add(&fatal)
	}
	f.Problems.Add(failure.OnlyFor(row.Name))
}

// statedVersion returns the version in a component's headers. A part of the toolkit that states none gets the
// toolkit's.
func (f *Finder) statedVersion(row *catalog.Component, set headerSet) version.V {
	if set.version == nil && !row.IsAddOn() {
		return f.cuda
	}
	return set.version
}

// suitsToolkit rejects a library that is outside the toolkit's prefix and belongs to another major release of CUDA.
func (f *Finder) suitsToolkit(row *catalog.Component, set headerSet) bool {
	majors, known := row.Majors[f.cuda.Major()]
	if !known || set.version == nil || set.place.prefix == f.chosen.places[0].prefix {
		return true
	}
	return slices.Contains(majors, set.version.Major())
}

// findComponent finds the library that goes with a copy of the headers.
func (f *Finder) findComponent(row *catalog.Component, set headerSet, places []*place) (*Component, *diag.Diagnostic) {
	if row.Form == catalog.CarriedDriver {
		return f.findCompatDriver(row)
	}
	found := &Component{Version: f.statedVersion(row, set), IncludeDir: f.host.Resolve(set.dir)}
	if row.Form == catalog.HeaderOnly {
		return found, nil
	}
	// The library beside the headers comes first.
	places = append([]*place{set.place}, places...)
	lib, rejected := f.findLibrary(row, places, f.cuda, set.version)
	if lib == nil {
		if row.Form == catalog.OptionalShared {
			return found, nil
		}
		return nil, f.explainNoLibrary(row, found, places, rejected)
	}
	found.Soname = lib.soname
	found.Library = f.resolveDir(lib.path)
	found.neededSonames = lib.needed
	if lib.dll != "" {
		found.DLL = f.resolveDir(lib.dll)
	}
	if found.Version == nil {
		found.Version = catalog.SuffixOf(lib.soname)
	}
	found.LacksOrigin = lib.lacksOrigin
	found.addPlugins(f.findPlugins(row, lib))
	for _, stem := range row.Archives {
		archive := f.join(f.host.OS.Parent(found.Library), catalog.StaticName(f.host.OS, stem))
		if f.host.IsFile(archive) {
			found.Archives = append(found.Archives, archive)
		}
	}
	if row.IsAddOn() && f.host.OS == host.Linux && row.FixedName(host.Linux) == "" {
		found.Bundled = f.newerCxxRuntime(lib)
		major := f.builtForMajor(row, found)
		if major != 0 && major != f.cuda.Major() {
			return nil, diag.New(diag.WrongCudaMajor, "%s %s (%s) was built for CUDA %d, but the toolkit is CUDA %s.",
				row.Title, found.Version, lib.path, major, f.cuda).
				WithFix("Install %s for CUDA %d%s.", row.Title, f.cuda.Major(), installHint(row))
		}
	}
	return found, nil
}
