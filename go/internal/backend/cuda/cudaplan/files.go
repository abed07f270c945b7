package cudaplan

// This file has the exported files and filegroups of //cuda.

import (
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/repo/starlark"
)

// exportedFiles returns the files of //cuda that other repositories may name by label.
func (p *planner) exportedFiles() []string {
	var files []string
	for _, tool := range p.toolFiles() {
		if p.deferredTools()[tool] == "" {
			files = append(files, "cuda/"+tool)
		}
	}
	for _, name := range append(sortedKeys(p.Links), sortedKeys(p.Files)...) {
		inPackage := strings.TrimPrefix(name, "cuda/")
		if hasAnyPrefix(inPackage, "cuda/lib/", "cuda/include/", "cuda/nvvm/libdevice/") && path.Ext(name) != "" {
			files = append(files, inPackage)
		}
	}
	for _, name := range p.nvccFiles().Labels {
		if !slices.Contains(files, name) {
			files = append(files, name)
		}
	}
	return files
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// fileGroups returns filegroups named after the genrules with which TensorFlow copies the toolkit.
// With forUsers they are for a user's cuda/BUILD template, and otherwise for our own package.
func (p *planner) fileGroups(forUsers bool) []starlark.Target {
	var libraries, libdevice []string
	for _, row := range catalog.WithLibraryKey {
		if !p.missing(row) {
			libraries = append(libraries, "cuda/lib/"+p.libraryName(row, p.Components[row.Name]))
		}
	}
	for _, name := range sortedKeys(p.Tools) {
		if strings.HasPrefix(name, "nvvm/libdevice/") {
			libdevice = append(libdevice, "cuda/"+name)
		}
	}
	rules := []starlark.Target{
		fileGroup("cuda-include", p.allHeaders(forUsers)),
		starlark.Rule("filegroup", "cuda-lib", attribute("srcs", libraries), manual(p.IsPinned)),
		fileGroup("cuda-bin", p.nvccFiles()),
		fileGroup("cuda-nvvm", libdevice),
	}
	for _, row := range catalog.WithFileGroup {
		name := row.TensorFlow.FileGroup
		switch {
		case !forUsers && name == row.TargetName(): // In our own package, the library's target has this name.
		case p.deferred(row):
			rules = append(rules, p.deferredTarget(row, name, "tensorflow_files"))
		default:
			rules = append(rules, fileGroup(name, p.headerFiles(row.Name, row.TensorFlow.HeaderDirs[0])))
		}
	}
	return append(rules, p.deferredFiles()...)
}

func fileGroup(name string, files any) starlark.Target {
	return starlark.Rule("filegroup", name, attribute("srcs", files))
}

// allHeaders returns every header. Our own package takes CCCL's from //cccl, which a user's template may not rely on.
func (p *planner) allHeaders(forUsers bool) starlark.Files {
	var all starlark.Files
	for _, component := range sortedKeys(p.Headers) {
		if forUsers || component != catalog.CCCL {
			all.Add(p.headerFiles(component, "cuda/include"))
		}
	}
	if !forUsers {
		all.Labels = append(all.Labels, "//cccl:files")
	}
	return all
}
