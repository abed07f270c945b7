package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"cuda_configure/go/internal/catalog"
	"cuda_configure/go/internal/detect"
	"cuda_configure/go/internal/host"
	"cuda_configure/go/internal/starlark"
)

type attr = starlark.Attr

func attribute(name string, value any) attr { return attr{Name: name, Value: value} }

const componentRule = "cuda_component"

// classicHeaders are the header targets that have always brought all of cuda_headers with them.
var classicHeaders = []string{"cublas", "cufft", "curand", "cusolver", "cusparse", "cudnn", "cupti", "nvml"}

func ownHeaders(row *catalog.Component) string { return row.HeaderOwner().Name + "_own_headers" }

// libraryTarget differs for the runtime, whose plain name follows the `runtime` flag.
func libraryTarget(row *catalog.Component) string {
	if row.Name == "cudart" {
		return "cudart_shared"
	}
	return row.TargetName()
}

func labels(names []string) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = ":" + catalog.Named(name).TargetName()
	}
	return list
}

// problem is why a component's targets fail. With CUDA off they are empty instead.
func (p *planner) problem(row *catalog.Component) string {
	return p.Diagnostics.Errors(row.Name).String()
}

func (p *planner) missing(row *catalog.Component) bool {
	return !p.empty() && p.Components[row.Name] == nil
}

func (p *planner) headersMissing(row *catalog.Component) bool {
	return !p.empty() && len(p.Headers[row.HeaderOwner().Name]) == 0
}

// manual keeps a target that cannot be built out of `bazel build //...`.
func manual(unbuildable bool) attr {
	if unbuildable {
		return attribute("tags", []string{"manual"})
	}
	return attr{}
}

func (p *planner) componentTargets() string {
	var rules []build.Expr
	for _, row := range catalog.Components {
		if row.PartOf == "" {
			rules = append(rules, p.headerTargets(row)...)
		}
		rules = append(rules, p.library(row))
	}
	return starlark.Rules(rules)
}

func (p *planner) headerFiles(component, dir string) starlark.Files {
	labels, globs := entryFiles(dir, p.Headers[component])
	return starlark.Files{Labels: labels, Globs: globs}
}

func (p *planner) headerTargets(row *catalog.Component) []build.Expr {
	missing := p.headersMissing(row)
	own := []attr{attribute("hdrs", p.headerFiles(row.Name, declaredRoot+"/include")), attribute("deps", []string{":cudart_own_headers"})}
	switch {
	case row.Name == "cccl":
		// In a package of its own, so that only its users pay for listing its many files.
		own = []attr{attribute("deps", []string{"//cccl", ":cudart_own_headers"})}
		if missing {
			return []build.Expr{
				starlark.Rule(componentRule, ownHeaders(row), append(own, manual(true))...),
				starlark.Rule(componentRule, "cccl_headers", attribute("deps", []string{":" + ownHeaders(row)}), manual(true)),
			}
		}
	case missing:
		own = []attr{attribute("problem", p.problem(row)), manual(true)}
	case row.Name == "cudart":
		own = []attr{own[0], attribute("includes", []string{".", "third_party/gpus", declaredRoot + "/include"}), attribute("deps", []string{"//:cccl"})}
	}
	var spellings starlark.Files
	for _, dir := range otherHeaderDirs[row.Name] {
		if !strings.HasPrefix(dir, row.Name+"/") {
			files := p.headerFiles(row.Name, strings.Replace(dir, "cuda/", declaredRoot+"/", 1))
			spellings = starlark.Files{Labels: append(spellings.Labels, files.Labels...), Globs: append(spellings.Globs, files.Globs...)}
		}
	}
	deps := []string{":" + ownHeaders(row)}
	if slices.Contains(classicHeaders, row.Name) {
		deps = append(deps, ":cuda_headers")
	}
	return []build.Expr{
		starlark.Rule(componentRule, ownHeaders(row), own...),
		starlark.Rule(componentRule, row.Name+"_headers", attribute("hdrs", spellings), manual(missing), attribute("deps", deps)),
	}
}

func (p *planner) library(row *catalog.Component) build.Expr {
	name, found := libraryTarget(row), p.Components[row.Name]
	deps := []string{":" + ownHeaders(row)}
	switch {
	case p.empty() || p.headersMissing(row):
		return starlark.Rule(componentRule, name, manual(p.missing(row)), attribute("deps", deps))
	case found == nil:
		return starlark.Rule(componentRule, name, attribute("problem", p.problem(row)), manual(true))
	}
	var attrs []attr
	file := "cuda/lib/" + p.libraryName(row)
	switch {
	case found.Library == "":
	case row.Form == catalog.Static && p.OS == host.Windows:
		// Linked like an import library: MSVC's linker fails on the whole archive.
		attrs = append(attrs, attribute("import_library", file))
	case row.Form == catalog.Static:
		archives := []string{file}
		for _, archive := range found.Archives {
			archives = append(archives, "cuda/lib/"+path.Base(archive))
		}
		attrs = append(attrs, attribute("static", archives))
	case p.OS == host.Windows:
		if attrs = append(attrs, attribute("import_library", file)); found.DLL != "" && row.Form != catalog.Driver {
			attrs = append(attrs, attribute("shared", p.runtimeFile(row, found.Soname)))
		}
	case row.Form == catalog.Driver:
		attrs = append(attrs, attribute("stub", "cuda/lib/stubs/"+found.Soname))
	default:
		attrs = append(attrs, attribute("shared", file))
	}
	runtimeFiles := func(entries []detect.Entry) (files []string) {
		for _, entry := range entries {
			files = append(files, p.runtimeFile(row, entry.Name))
		}
		return files
	}
	return starlark.Rule(componentRule, name, append(attrs,
		attribute("bundled", runtimeFiles(found.Bundled)), attribute("linkopts", p.linkopts(row)),
		attribute("opens", labels(found.Opens)), attribute("plugins", runtimeFiles(found.Plugins)),
		attribute("deps", append(deps, labels(found.Needs)...)))...)
}

func (p *planner) linkopts(row *catalog.Component) []string {
	if p.OS == host.Windows {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(row.Linkopts), func(flag string) bool { return flag == "-lrt" && p.OS == host.Darwin })
}

// installed returns the labels of those components that were found.
func (p *planner) installed(names ...string) []string {
	return labels(slices.DeleteFunc(names, func(name string) bool { return p.missing(catalog.Named(name)) }))
}

func (p *planner) installedHeaders() []string {
	var deps []string
	for _, row := range catalog.Components {
		if row.PartOf == "" && !p.headersMissing(row) && (row.Origin != catalog.AddOn || row.Name == "cudnn") {
			deps = append(deps, ":"+ownHeaders(row))
		}
	}
	return deps
}

// exportedFiles are the files that other repositories may name by label.
func (p *planner) exportedFiles() []string {
	var files []string
	for _, tool := range p.toolFiles() {
		files = append(files, "cuda/"+tool)
	}
	for _, name := range append(sortedKeys(p.Links), sortedKeys(p.Files)...) {
		inPackage := strings.TrimPrefix(name, "cuda/")
		if hasAnyPrefix(inPackage, "cuda/lib/", "cuda/include/", "cuda/nvvm/libdevice/") && path.Ext(name) != "" {
			files = append(files, inPackage)
		}
	}
	return files
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// fileGroups stand for the genrules with which TensorFlow copies the toolkit. For a user's template
// cuda-include has every header; ours takes CCCL from its own package.
func (p *planner) fileGroups(forUsers bool) string {
	var all starlark.Files
	for _, component := range sortedKeys(p.Headers) {
		if files := p.headerFiles(component, "cuda/include"); forUsers || component != "cccl" {
			all = starlark.Files{Labels: append(all.Labels, files.Labels...), Globs: append(all.Globs, files.Globs...)}
		}
	}
	if !forUsers {
		all.Labels = append(all.Labels, "//cccl:files")
	}
	var libraries, tools, libdevice []string
	for _, name := range keyedLibraries {
		if row := catalog.Named(name); !p.missing(row) {
			libraries = append(libraries, "cuda/lib/"+p.libraryName(row))
		}
	}
	for _, name := range sortedKeys(p.Tools) {
		if strings.HasPrefix(name, "nvvm/libdevice/") {
			libdevice = append(libdevice, "cuda/"+name)
		} else if slices.Contains(p.toolFiles()[:5], name) {
			tools = append(tools, "cuda/"+name)
		}
	}
	group := func(name string, files any) build.Expr {
		return starlark.Rule("filegroup", name, attribute("srcs", files))
	}
	rules := []build.Expr{
		group("cuda-include", all), group("cuda-lib", libraries), group("cuda-bin", tools), group("cuda-nvvm", libdevice),
		group("cuda-extras", p.headerFiles("cupti", otherHeaderDirs["cupti"][0])),
	}
	for _, component := range []string{"cublas", "cudnn", "cufft", "curand", "cusolver", "cusparse"} {
		rules = append(rules, group(component+"-include", p.headerFiles(component, otherHeaderDirs[component][0])))
	}
	if forUsers {
		// In our own template this name is the library's.
		rules = append(rules, group("nvml", p.headerFiles("nvml", otherHeaderDirs["nvml"][0])))
	}
	return starlark.Rules(rules)
}
