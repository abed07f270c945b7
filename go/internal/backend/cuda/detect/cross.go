package detect

import (
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

// FindCrossLibraries finds the libraries, for this Finder's target processor, that match a toolkit's headers.
func (f *Finder) FindCrossLibraries(toolkit *Toolkit, prefixes []string) map[string]*Component {
	f.cuda = toolkit.Version
	f.chosen = install{Install{Path: toolkit.Path}, f.placesFor(f.cuda, f.withPrefixes(prefixes...))}
	target := &Toolkit{Path: toolkit.Path, Components: map[string]*Component{}}
	for _, row := range catalog.Components {
		own := toolkit.Components[row.HeaderOwner().Name]
		if own == nil || own.Deferred {
			continue
		}
		set := headerSet{place: &place{}, dir: own.IncludeDir, version: own.Version}
		found, problem := f.findComponent(row, set, f.chosen.places)
		if problem != nil {
			const fix = "Install it for aarch64 (NVIDIA's cuda-cross packages), or add the prefix that has it to %s."
			problem.WithFix(fix, settings.CrossPaths.Name)
			f.Problems.Add(problem.OnlyFor(row.Name))
		} else {
			target.Components[row.Name] = found
		}
	}
	f.resolveDependencies(target)
	return target.Components
}
