package detect

import (
	"cmp"
	"slices"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
)

// FindComponents fills in the toolkit's libraries and headers. Each one that is missing gets an error of its own scope.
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

// addWithParts finds a row and the rows that are part of it, all from one copy of the headers.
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

// firstUsableCopy returns the first copy of a row that is whole and of the wanted version. Without one it returns why, and
// the first headers of the wanted version if there are any.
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

// addOrReport stops the row's users. It stops every build if the row is the runtime, or if a setting asks for it.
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

// statedVersion is the toolkit's for a component that has none of its own.
func (f *Finder) statedVersion(row *catalog.Component, set headerSet) version.V {
	if set.version == nil && !row.IsAddOn() {
		return f.cuda
	}
	return set.version
}

// suitsToolkit rejects a math library outside the toolkit's prefix that goes with another major of CUDA.
func (f *Finder) suitsToolkit(row *catalog.Component, set headerSet) bool {
	majors, known := row.Majors[f.cuda.Major()]
	if !known || set.version == nil || set.place.prefix == f.chosen.places[0].prefix {
		return true
	}
	return slices.Contains(majors, set.version.Major())
}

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
