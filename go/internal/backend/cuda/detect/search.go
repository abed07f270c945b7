package detect

// This file defines the order in which prefixes are searched for a toolkit.

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// searchStep is one step of the search order, such as CUDA_HOME or the nvcc on PATH.
type searchStep struct {
	// source names the step in messages.
	source   string
	prefixes []string
	// newestWins means that the prefixes are separate installs, of which the newest is preferred. Otherwise they may be
	// parts of one install.
	newestWins bool
}

// userPaths returns the existing paths of a setting, with * expanded, and reports the missing ones. lookedFor describes
// their expected content for messages.
func (f *Finder) userPaths(variable *settings.Variable, lookedFor string) []string {
	value := f.settings.Get(variable)
	var existing, absent []string
	for _, given := range value.Paths {
		if f.host.Exists(given) {
			existing = append(existing, given)
			continue
		}
		top, pattern, _ := strings.Cut(given, "/")
		matches := f.host.Glob(top+"/", pattern)
		slices.SortStableFunc(matches, func(a, b string) int { return f.newestFirst(f.place(a), f.place(b)) })
		existing = append(existing, matches...)
		if len(matches) == 0 {
			absent = append(absent, given)
		}
	}
	for _, given := range absent {
		f.host.Watch(given)
		if variable == settings.CudaPaths && len(existing) > 0 {
			f.Problems.Add(diag.New(diag.IgnoredSetting, "%s lists %s, which does not exist.", value.Source, given))
			continue
		}
		problem := diag.New(diag.PathNotFound, "%s names %s, which does not exist.", value.Source, given).
			Looked(lookedFor, []string{given})
		if variable == settings.ToolkitPath || variable == settings.CudaPaths {
			problem.Because(f.describeOthers()...)
		}
		f.Problems.Add(problem.WithFix("Correct %s, or unset it to search the standard places.", value.Source))
	}
	return existing
}

// explicitStep returns the step that replaces the whole search, if the user pinned a toolkit or set its path.
func (f *Finder) explicitStep() (searchStep, bool) {
	if f.pin != nil {
		return searchStep{source: f.pin.Source, prefixes: f.pin.Prefixes}, true
	}
	for _, variable := range []*settings.Variable{settings.ToolkitPath, settings.CudaPaths} {
		value := f.settings.Get(variable)
		if value.IsSet() {
			paths := f.userPaths(variable, toolkitParts)
			return searchStep{source: value.Source, prefixes: f.withPrefixes(paths...)}, true
		}
	}
	return searchStep{}, false
}

// hints returns the variables that usually point at a toolkit, in order.
func (f *Finder) hints() []settings.Value {
	hints := []settings.Value{
		f.settings.Get(settings.CudaHome),
		f.settings.Get(settings.CudaPath),
		f.settings.Get(settings.CondaPrefix),
	}
	for _, name := range settings.ToolkitHints {
		hints = append(hints, f.settings.Hint(name))
	}
	return slices.DeleteFunc(hints, func(v settings.Value) bool { return !v.IsSet() })
}

// defaultSteps yields the search order for a user who set no path. A step reads no files until it is reached.
func (f *Finder) defaultSteps(yield func(searchStep) bool) {
	for _, hint := range f.hints() {
		if !yield(searchStep{source: hint.Source, prefixes: f.withPrefixes(hint.Paths...)}) {
			return
		}
	}
	for _, nvcc := range f.host.Programs("nvcc", f.settings.SearchPath()) {
		prefixes := appendNew(nil,
			f.enclosingPrefix(f.host.Resolve(nvcc)), f.enclosingPrefix(nvcc), f.enclosingPrefix(f.realNvcc(nvcc)))
		// One step for each prefix: a link in /usr/bin does not make the rest of /usr part of the toolkit.
		for _, prefix := range prefixes {
			if !yield(searchStep{source: "nvcc on PATH", prefixes: []string{prefix}}) {
				return
			}
		}
	}
	prefixes := f.standardToolkits()
	for _, name := range settings.VersionedHints() {
		prefixes = appendNew(prefixes, f.settings.Hint(name).Paths...)
	}
	for _, prefix := range prefixes {
		parent := f.host.OS.Parent(prefix)
		if parent != "/" && f.host.IsDir(parent) {
			f.host.List(parent) // Watched, so that a newly installed toolkit is noticed.
		}
	}
	yield(searchStep{source: "the standard places", prefixes: prefixes, newestWins: true})
}

// install is a prefix with cuda.h, and the other prefixes that may complete it.
type install struct {
	Install
	places []*place
}

// installs returns the toolkits that a step finds, in order of preference.
func (f *Finder) installs(step searchStep) []install {
	withHeader := f.placesWithCudaH(step.prefixes)
	isNested := len(withHeader) == 0 && !step.newestWins
	if isNested {
		for _, prefix := range step.prefixes {
			nested := f.nestedPrefixes(prefix, step.source != settings.CondaPrefix.Name)
			withHeader = append(withHeader, f.placesWithCudaH(nested)...)
		}
	}
	if isNested || step.newestWins {
		slices.SortStableFunc(withHeader, f.newestFirst)
	}
	var found []install
	for _, p := range withHeader {
		cuda, root := f.versionAt(p), f.enclosingPrefix(p.prefix)
		prefixes := appendNew([]string{p.prefix}, root)
		prefixes = appendNew(prefixes, f.relatedPrefixes(root, cuda)...)
		if !step.newestWins {
			prefixes = appendNew(prefixes, step.prefixes...)
		}
		found = append(found, install{Install{cuda, f.host.Resolve(root), step.source}, f.placesFor(cuda, prefixes)})
	}
	return found
}

func (f *Finder) placesWithCudaH(prefixes []string) []*place {
	return slices.DeleteFunc(f.placesFor(nil, prefixes), func(p *place) bool { return f.versionAt(p) == nil })
}

// placesFor returns the places of some prefixes, without those that hold another release of CUDA.
func (f *Finder) placesFor(cuda version.V, prefixes []string) []*place {
	var places []*place
	for _, prefix := range prefixes {
		p := f.place(prefix)
		if f.versionAt(p).Matches(cuda) && !slices.Contains(places, p) {
			places = append(places, p)
		}
	}
	return places
}

func (f *Finder) newestFirst(a, b *place) int { return slices.Compare(f.versionAt(b), f.versionAt(a)) }

// versionAt returns the release of the cuda.h in a place, or nil.
func (f *Finder) versionAt(p *place) version.V {
	for _, dir := range p.include {
		cuda := f.readVersion(f.join(dir, "cuda.h"), []string{"CUDA_VERSION"})
		if cuda != nil {
			return cuda
		}
	}
	return nil
}

// FindInstalls returns every toolkit that the search finds when no path is set.
func (f *Finder) FindInstalls() []Install {
	var all []Install
	for step := range f.defaultSteps {
		for _, found := range f.installs(step) {
			if !slices.ContainsFunc(all, func(old Install) bool { return old.Path == found.Path }) {
				all = append(all, found.Install)
			}
		}
	}
	return all
}

// describeOthers returns a line for each installed toolkit, for use in messages.
func (f *Finder) describeOthers() []string {
	var lines []string
	for _, other := range f.FindInstalls() {
		lines = append(lines, "CUDA "+other.Version.String()+" is installed in "+other.Path+".")
	}
	return lines
}
