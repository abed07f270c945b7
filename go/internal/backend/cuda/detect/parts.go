package detect

import (
	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// Library finds one row, and those that are part of it, in the paths that the settings name.
// The toolkit already has the components that it may need.
func (f *Finder) Library(toolkit *Toolkit, row *catalog.Component) {
	paths := f.settings.Get(settings.ToolkitPath).Paths
	f.cuda, f.chosen = toolkit.Version, install{Install{Path: paths[0]}, f.placesFor(toolkit.Version, paths)}
	for _, part := range catalog.Components {
		if part.HeaderOwner() == row {
			delete(toolkit.Components, part.Name)
		}
	}
	f.family(toolkit, row)
	f.connect(toolkit)
}

// LibrariesFor finds, for this finder's processor, the libraries that go with a toolkit's headers.
func (f *Finder) LibrariesFor(toolkit *Toolkit, prefixes []string) map[string]*Component {
	f.cuda, f.chosen = toolkit.Version, install{Install{Path: toolkit.Path}, f.placesFor(toolkit.Version, f.withPrefixes(prefixes...))}
	target := &Toolkit{Path: toolkit.Path, Components: map[string]*Component{}}
	for _, row := range catalog.Components {
		own := toolkit.Components[row.HeaderOwner().Name]
		if own == nil || own.Deferred {
			continue
		}
		set := headerSet{place: &place{}, dir: own.IncludeDir, version: own.Version}
		found, problem := f.component(row, set, f.chosen.places)
		if problem != nil {
			f.Problems.Add(problem.WithFix("Install it for aarch64 (NVIDIA's cuda-cross packages), or add the prefix that has it to %s.", settings.CrossPaths.Name).Only(row.Name))
		} else {
			target.Components[row.Name] = found
		}
	}
	f.connect(target)
	return target.Components
}
