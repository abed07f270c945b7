package cudaplan

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/repo/starlark"
)

func libraryKeys() []Key {
	var keys []Key
	for _, row := range catalog.WithLibraryKey {
		doc := fmt.Sprintf("%s: its file in `lib`, unversioned if it was not found.", row.Title)
		value := func(p *planner) string { return p.libraryName(row, p.Components[row.Name]) }
		keys = append(keys, Key{row.TargetName() + "_lib", doc, value})
	}
	for _, row := range catalog.WithVersionKey {
		doc := fmt.Sprintf("%s: the end of its soname, or of its DLL's name; empty if it was not found.", row.Title)
		value := func(p *planner) string { return p.suffix(row) }
		keys = append(keys, Key{row.Name + "_version", doc, value})
	}
	return keys
}

// suffix is what a program appends to a library's name in order to load it.
func (p *planner) suffix(row *catalog.Component) string {
	found := p.Components[row.Name]
	if found == nil {
		return ""
	}
	expected := row.Suffix(p.Version, found.Version)
	if p.OS != host.Windows {
		actual := catalog.SuffixOf(found.Soname)
		if actual != nil {
			return actual.String()
		}
		return expected.String()
	}
	if actual, ok := strings.CutPrefix(strings.ToLower(found.Soname), row.Library+"64_"); ok && !row.DLLByYear {
		return "64_" + strings.TrimSuffix(actual, ".dll")
	}
	return p.decorate(expected)
}

// installedLibraries returns those libraries of //cuda:cuda that were found.
func (p *planner) installedLibraries() []string {
	var labels []string
	for _, row := range catalog.InCudaTarget {
		if !p.missing(row) {
			labels = append(labels, p.label(row, row.TargetName()))
		}
	}
	return labels
}

// byLibrary makes a dictionary of the rows that were found, without their parts.
func (p *planner) byLibrary(value func(*catalog.Component, *detect.Component) string) string {
	values := starlark.Dict{}
	for name, found := range p.Components {
		if row := catalog.Named(name); row.PartOf == "" {
			values[name] = value(row, found)
		}
	}
	return starlark.Value(values)
}

func (p *planner) libraryMajors() string {
	return p.byLibrary(func(_ *catalog.Component, found *detect.Component) string {
		return found.Version.First(1).String()
	})
}

func (p *planner) wheelDirs() string {
	return p.byLibrary(func(row *catalog.Component, _ *detect.Component) string {
		if !row.IsAddOn() && p.Version.AtLeast(catalog.FirstWithOneWheelDir) {
			return catalog.OneWheelDir(p.Version.Major())
		}
		return row.WheelDir()
	})
}
