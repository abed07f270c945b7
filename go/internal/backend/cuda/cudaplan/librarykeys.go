package cudaplan

// This file has the keys and facts that have a value for each library.

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/repo/starlark"
)

// libraryKeys returns the keys that follow from the catalog, such as %{cublas_lib} and %{cublas_version}.
func libraryKeys() []Key {
	var keys []Key
	for _, row := range catalog.WithLibraryKey {
		doc := fmt.Sprintf("%s: its file in `lib`, unversioned if it was not found.", row.Title)
		value := func(p *planner) string { return p.libraryName(row, p.Components[row.Name]) }
		keys = append(keys, Key{row.TargetName() + "_lib", doc, value})
	}
	for _, row := range catalog.WithVersionKey {
		doc := fmt.Sprintf("%s: the end of its soname, or of its DLL's name; empty if it was not found.", row.Title)
		value := func(p *planner) string { return p.sonameVersion(row) }
		keys = append(keys, Key{row.Name + "_version", doc, value})
	}
	return keys
}

// sonameVersion returns the version in the file name by which programs load a library: "12" for libcublas.so.12.
func (p *planner) sonameVersion(row *catalog.Component) string {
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
	return p.versionInFileNames(expected)
}

// installedLibraries returns the labels of the libraries in //cuda:cuda, which has only the ones that were found.
func (p *planner) installedLibraries() []string {
	var labels []string
	for _, row := range catalog.InCudaTarget {
		if !p.missing(row) {
			labels = append(labels, p.label(row, row.TargetName()))
		}
	}
	return labels
}

// byLibrary returns a value for each library that was found. Parts of a library, such as cublasLt, are left out.
func (p *planner) byLibrary(value func(*catalog.Component, *detect.Component) string) starlark.Dict {
	values := starlark.Dict{}
	for name, found := range p.Components {
		if row := catalog.Named(name); row.PartOf == "" {
			values[name] = value(row, found)
		}
	}
	return values
}

func (p *planner) libraryMajors() starlark.Dict {
	return p.byLibrary(func(_ *catalog.Component, found *detect.Component) string {
		return found.Version.First(1).String()
	})
}

// wheelDirs returns, for each library, the directory below site-packages where NVIDIA's wheel has it.
func (p *planner) wheelDirs() starlark.Dict {
	return p.byLibrary(func(row *catalog.Component, _ *detect.Component) string {
		if !row.IsAddOn() && p.Version.AtLeast(catalog.FirstWithOneWheelDir) {
			return catalog.OneWheelDir(p.Version.Major())
		}
		return row.WheelDir()
	})
}
