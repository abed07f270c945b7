package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// Components fills in the toolkit's libraries and headers. Each one that is missing gets an error of its own scope.
func (f *Finder) Components(toolkit *Toolkit) {
	toolkit.Components, toolkit.Headers = map[string]*Component{}, map[string][]Entry{}
	if f.host.OS == host.Windows {
		clear(f.places) // Some directories are named after the toolkit's version, which is known only now.
	}
	for _, row := range catalog.Components {
		if row.PartOf == "" {
			f.family(toolkit, row)
		}
	}
	toolkit.Headers["cudart"] = f.coreEntries()
	f.connect(toolkit)
}

// family finds a row and the rows that are part of it, all from one copy of the headers.
func (f *Finder) family(toolkit *Toolkit, row *catalog.Component) {
	places, setting := f.placesOf(row)
	wanted := f.settings.Get(row.VersionSetting)
	var failures diag.List
	var usable *headerSet
	for set := range f.headerSets(row, places) {
		if !f.belongs(row, set) {
			continue
		}
		if stated := f.statedVersion(row, set); !stated.Matches(wanted.Version) {
			failures.Add(diag.New(diag.VersionMismatch, "%s asks for a %s that was not found.", wanted, row.Title).
				Because(fmt.Sprintf("%s holds %s %s.", set.dir, row.Title, stated)).
				WithFix("Set %s to %s, or install %s %s%s.", wanted.Source, stated, row.Title, wanted.Version, whereToPut(row)))
			continue
		}
		if usable == nil {
			usable = &set
		}
		found, failure := f.component(row, set, places)
		if failure == nil {
			toolkit.Components[row.Name], usable = found, &set
			break
		}
		failures = slices.Insert(failures, len(failures.Where(func(d *diag.Diagnostic) bool { return d.Name != diag.VersionMismatch })), failure)
	}
	if usable != nil {
		toolkit.Headers[row.Name] = f.entries(row, *usable)
	}
	if toolkit.Components[row.Name] == nil {
		if len(failures) == 0 {
			failures.Add(f.explainNoHeaders(row, places))
		}
		if setting.IsSet() {
			failures[0].Because("The place to look was set by " + setting.String() + ".")
		}
		if row.Name == "cudart" || setting.IsSet() || wanted.IsSet() {
			fatal := *failures[0]
			f.Problems.Add(&fatal)
		}
		f.Problems.Add(failures[0].Only(row.Name))
	}
	for _, part := range catalog.Components {
		if part.PartOf != row.Name {
			continue
		}
		if usable == nil || row.Origin == catalog.AddOn && toolkit.Components[row.Name] == nil {
			same := *failures[0]
			f.Problems.Add(same.Only(part.Name))
		} else if found, failure := f.component(part, *usable, f.withCompiler(part, places)); failure != nil {
			f.Problems.Add(failure.Only(part.Name))
		} else {
			toolkit.Components[part.Name] = found
		}
	}
}

// statedVersion is the toolkit's for a component that has none of its own.
func (f *Finder) statedVersion(row *catalog.Component, set headerSet) version.V {
	if set.version == nil && row.Origin != catalog.AddOn {
		return f.cuda
	}
	return set.version
}

// belongs rejects a math library outside the toolkit's prefix that goes with another major of CUDA.
func (f *Finder) belongs(row *catalog.Component, set headerSet) bool {
	majors, known := row.Majors[f.cuda.Major()]
	return !known || set.version == nil || set.place.prefix == f.chosen.places[0].prefix || slices.Contains(majors, set.version.Major())
}

func (f *Finder) component(row *catalog.Component, set headerSet, places []*place) (*Component, *diag.Diagnostic) {
	found := &Component{Version: f.statedVersion(row, set), IncludeDir: f.host.Resolve(set.dir)}
	if row.Form == catalog.HeaderOnly {
		return found, nil
	}
	// The library beside the headers comes first.
	places = append([]*place{set.place}, places...)
	lib, rejected := f.library(row, places, f.cuda, set.version)
	if lib == nil {
		if row.Form == catalog.OptionalShared {
			return found, nil
		}
		return nil, f.explainNoLibrary(row, found, places, rejected)
	}
	found.Soname, found.Library, found.neededSonames = lib.soname, f.resolveDir(lib.path), lib.needed
	if lib.dll != "" {
		found.DLL = f.resolveDir(lib.dll)
	}
	if found.Version == nil {
		found.Version = catalog.SuffixOf(lib.soname)
	}
	found.Plugins = f.plugins(row, lib)
	for _, stem := range row.Archives {
		if archive := f.join(f.host.OS.Parent(found.Library), catalog.StaticName(f.host.OS, stem)); f.host.IsFile(archive) {
			found.Archives = append(found.Archives, archive)
		}
	}
	if row.Origin == catalog.AddOn && f.host.OS == host.Linux {
		found.Bundled = f.newerCxxRuntime(lib)
		if major := f.builtFor(found); major != 0 && major != f.cuda.Major() {
			return nil, diag.New(diag.WrongCudaMajor, "%s %s (%s) was built for CUDA %d, but the toolkit is CUDA %s.", row.Title, found.Version, lib.path, major, f.cuda).
				WithFix("Install %s for CUDA %d%s.", row.Title, f.cuda.Major(), whereToPut(row))
		}
	}
	return found, nil
}

// placesOf returns where a row may be, and the setting that says so if the user gave one.
func (f *Finder) placesOf(row *catalog.Component) ([]*place, settings.Value) {
	listed := f.withPrefixes(f.userPaths(settings.CudaPaths, toolkitParts)...)
	prefixes := appendNew(f.prefixesOf(f.chosen.places, "."), listed...)
	if row.Origin != catalog.AddOn {
		if row.Name == "cublas" && f.cuda.Major() == 10 && f.cuda.AtLeast(10, 1) && f.host.OS == host.Linux {
			prefixes = appendNew(prefixes, "/usr") // Where NVIDIA's packages of 10.1 and 10.2 put it.
		}
		return f.withCompiler(row, f.placesFor(f.cuda, prefixes)), settings.Value{}
	}
	var named []string
	for _, variable := range row.PathSettings {
		for _, given := range f.withPrefixes(f.userPaths(variable, row.Title+" ("+row.Markers[0]+")")...) {
			named = appendNew(named, given)
			if !f.hasHeaders(row, given) {
				named = appendNew(named, f.inner(given, true)...)
			}
		}
	}
	setting := f.settings.Get(row.PathSettings[0])
	switch {
	case setting.IsSet():
		prefixes = named
	case f.settings.Get(settings.CudaPaths).IsSet():
		prefixes = appendNew(named, prefixes...)
	default:
		prefixes = appendNew(named, prefixes...)
		for _, name := range settings.AddOnHints {
			prefixes = appendNew(prefixes, f.withPrefixes(f.settings.Hint(name).Paths...)...)
		}
		prefixes = appendNew(prefixes, f.settings.Get(settings.CondaPrefix).Paths...)
		prefixes = appendNew(prefixes, f.standardAddOns()...)
		// A hint may lead into another major's toolkit, whose add-ons are that toolkit's. /usr is everyone's.
		prefixes = slices.DeleteFunc(prefixes, func(prefix string) bool {
			return prefix != "/usr" && !f.versionAt(f.place(prefix)).First(1).Matches(f.cuda)
		})
	}
	places := make([]*place, len(prefixes))
	for i, prefix := range prefixes {
		places[i] = f.place(prefix)
	}
	return places, setting
}

func (f *Finder) hasHeaders(row *catalog.Component, prefix string) bool {
	for range f.headerSets(row, []*place{f.place(prefix)}) {
		return true
	}
	return false
}

func (f *Finder) withCompiler(row *catalog.Component, places []*place) []*place {
	if row.Origin == catalog.WithCompiler {
		return slices.Concat(places, f.compilerPlaces)
	}
	return places
}

// connect records what each component needs of the others, and withdraws those that could not be loaded.
func (f *Finder) connect(toolkit *Toolkit) {
	for _, row := range catalog.Components {
		found := toolkit.Components[row.Name]
		if found == nil {
			continue
		}
		for _, soname := range found.neededSonames {
			i := slices.IndexFunc(catalog.Components, func(c *catalog.Component) bool {
				return c.Form == catalog.Shared && strings.HasPrefix(soname, "lib"+c.Library+".")
			})
			if i < 0 || catalog.Components[i] == row {
				continue
			}
			needed := catalog.Components[i]
			if supplied := toolkit.Components[needed.Name]; supplied != nil && supplied.Soname == soname {
				found.Needs = appendNew(found.Needs, needed.Name)
			} else if supplied != nil || !f.adoptAsPlugin(found, needed, soname) {
				f.Problems.Add(diag.New(diag.ComponentNotFound, "%s (%s) cannot be loaded without %s, which CUDA %s in %s does not have.",
					row.Title, found.Library, soname, f.cuda, toolkit.Path).WithFix("Install %s of the same release.", needed.Title).Only(row.Name))
				delete(toolkit.Components, row.Name)
			}
		}
	}
	absent := func(name string) bool { return toolkit.Components[name] == nil }
	for name, found := range toolkit.Components {
		row := catalog.Named(name)
		found.Needs = appendNew(found.Needs, slices.DeleteFunc(slices.Clone(row.Needs), absent)...)
		found.Opens = slices.DeleteFunc(slices.Clone(row.Opens), absent)
		for _, opened := range row.Opens {
			if absent(opened) {
				f.adoptAsPlugin(found, catalog.Named(opened), "")
			}
		}
	}
}

// adoptAsPlugin serves a library of the toolkit that is needed at run time and installed without its headers.
// An empty soname accepts any.
func (f *Finder) adoptAsPlugin(found *Component, needed *catalog.Component, soname string) bool {
	lib, _ := f.library(needed, f.chosen.places, f.cuda, catalog.SuffixOf(soname))
	if lib == nil || f.host.OS == host.Windows || needed.Origin == catalog.AddOn || soname != "" && lib.soname != soname {
		return false
	}
	for _, plugin := range append(f.plugins(needed, lib), Entry{Name: lib.soname, Path: f.resolveDir(lib.path)}) {
		if !slices.Contains(found.Plugins, plugin) {
			found.Plugins = append(found.Plugins, plugin)
		}
	}
	for _, next := range needed.Needs {
		f.adoptAsPlugin(found, catalog.Named(next), "")
	}
	return true
}

func whereToPut(row *catalog.Component) string {
	if paths := row.HeaderOwner().PathSettings; len(paths) > 0 {
		return ", and set " + paths[0].Name + " to its prefix if that is not a standard place"
	}
	return " into the toolkit, or add its prefix to TF_CUDA_PATHS"
}

func (f *Finder) explainNoHeaders(row *catalog.Component, places []*place) *diag.Diagnostic {
	var dirs []string
	for _, p := range places {
		dirs = appendNew(dirs, p.include...)
	}
	for _, dir := range dirs {
		f.host.List(dir) // Watched, so that installing it is noticed.
	}
	problem := diag.New(diag.ComponentNotFound, "%s was not found for CUDA %s in %s.", row.Title, f.cuda, f.chosen.Path).Looked(row.Markers[0], dirs)
	if row.Form == catalog.Shared {
		if lib, _ := f.library(row, places, f.cuda, nil); lib != nil {
			return problem.Because(lib.path+" is there, without its headers.").WithFix("Install the development package of %s.", row.Title)
		}
	}
	return problem.WithFix("Install it%s.", whereToPut(row))
}

func (f *Finder) explainNoLibrary(row *catalog.Component, found *Component, places []*place, rejected []string) *diag.Diagnostic {
	file := catalog.SharedName(f.host.OS, row.Stem(f.host.OS), "*")
	if row.Form == catalog.Static {
		file = catalog.StaticName(f.host.OS, row.Library)
	}
	name := diag.ComponentNotFound
	if slices.ContainsFunc(rejected, func(reason string) bool { return strings.Contains(reason, errOtherRelease.Error()) }) {
		name = diag.MixedVersions
	} else if row.Name == "cudart" {
		name = diag.ToolkitIncomplete
	}
	return diag.New(name, "%s has headers (version %s) in %s, but no library to go with them.", row.Title, cmp.Or(found.Version.String(), "unknown"), found.IncludeDir).
		Looked(file, f.libraryDirs(row, places)).Because(rejected...).WithFix("Install it%s.", whereToPut(row))
}
