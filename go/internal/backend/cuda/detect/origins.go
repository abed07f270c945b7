package detect

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// origin is one step of the search order.
type origin struct {
	// source names it in messages.
	source   string
	prefixes []string
	// unranked prefixes are alternatives, of which the newest is taken. Others may be parts of one install.
	unranked bool
}

// userPaths returns the entries of a setting that exist, with * expanded.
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

// userOrigin returns the toolkit that the user pinned, or the paths that they set for it, if any.
func (f *Finder) userOrigin() (origin, bool) {
	if f.pin != nil {
		return origin{source: f.pin.Source, prefixes: f.pin.Prefixes}, true
	}
	for _, variable := range []*settings.Variable{settings.ToolkitPath, settings.CudaPaths} {
		value := f.settings.Get(variable)
		if value.IsSet() {
			return origin{source: value.Source, prefixes: f.withPrefixes(f.userPaths(variable, toolkitParts)...)}, true
		}
	}
	return origin{}, false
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

// defaultOrigins yields the search order for a user who set no path. Later steps cost nothing unless reached.
func (f *Finder) defaultOrigins(yield func(origin) bool) {
	for _, hint := range f.hints() {
		if !yield(origin{source: hint.Source, prefixes: f.withPrefixes(hint.Paths...)}) {
			return
		}
	}
	for _, nvcc := range f.host.Programs("nvcc", f.settings.SearchPath()) {
		prefixes := appendNew(nil, f.climb(f.host.Resolve(nvcc)), f.climb(nvcc), f.climb(f.behindWrapper(nvcc)))
		// A link from /usr/bin says nothing about what else in /usr belongs to the toolkit.
		for _, prefix := range prefixes {
			if !yield(origin{source: "nvcc on PATH", prefixes: []string{prefix}}) {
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
	yield(origin{source: "the standard places", prefixes: prefixes, unranked: true})
}

// install is a prefix with cuda.h, and the other prefixes that may complete it.
type install struct {
	Install
	places []*place
}

// installs returns the toolkits of an origin, in order of preference.
func (f *Finder) installs(o origin) []install {
	var anchors []*place
	for _, prefix := range o.prefixes {
		p := f.place(prefix)
		if f.versionAt(p) != nil {
			anchors = append(anchors, p)
		}
	}
	if len(anchors) == 0 && !o.unranked {
		for _, prefix := range o.prefixes {
			for _, inner := range f.inner(prefix, o.source != settings.CondaPrefix.Name) {
				p := f.place(inner)
				if f.versionAt(p) != nil {
					anchors = append(anchors, p)
				}
			}
		}
		slices.SortStableFunc(anchors, f.newestFirst)
	} else if o.unranked {
		slices.SortStableFunc(anchors, f.newestFirst)
	}
	var found []install
	for _, anchor := range anchors {
		cuda, root := f.versionAt(anchor), f.climb(anchor.prefix)
		prefixes := appendNew([]string{anchor.prefix}, root)
		prefixes = appendNew(prefixes, f.relatedPrefixes(root, cuda)...)
		if !o.unranked {
			prefixes = appendNew(prefixes, o.prefixes...)
		}
		found = append(found, install{Install{cuda, f.host.Resolve(root), o.source}, f.placesFor(cuda, prefixes)})
	}
	return found
}

// placesFor leaves out the prefixes that hold another release, so that toolkits are never mixed.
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
	for o := range f.defaultOrigins {
		for _, found := range f.installs(o) {
			if !slices.ContainsFunc(all, func(old Install) bool { return old.Path == found.Path }) {
				all = append(all, found.Install)
			}
		}
	}
	return all
}

func (f *Finder) describeOthers() []string {
	var lines []string
	for _, other := range f.FindInstalls() {
		lines = append(lines, "CUDA "+other.Version.String()+" is installed in "+other.Path+".")
	}
	return lines
}
