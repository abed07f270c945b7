package cudaplan

// This file has the list of targets in //cuda, and the targets of headers.

import (
	"strings"

	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/repo/starlark"
)

type attr = starlark.Attr

func attribute(name string, value any) attr { return attr{Name: name, Value: value} }

const componentRule = "cuda_component"

// ownHeaders names the target that has a row's headers, without TensorFlow's further include paths.
func ownHeaders(row *catalog.Component) string { return row.HeaderOwner().Name + "_own_headers" }

// libraryTarget names a row's target. The runtime's is cudart_shared, because cudart follows the `runtime` flag.
func libraryTarget(row *catalog.Component) string {
	if row.Name == catalog.Runtime {
		return row.Name + "_shared"
	}
	return row.TargetName()
}

// labels returns the labels of the catalog's rows with these names.
func (p *planner) labels(names []string) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = p.label(catalog.Named(name), catalog.Named(name).TargetName())
	}
	return list
}

// problem says why a component's targets fail when they are built. With CUDA off there is none.
func (p *planner) problem(row *catalog.Component) string {
	return p.Diagnostics.Errors(row.Name).String()
}

// missing reports whether there is a toolkit, and it lacks the row's library.
func (p *planner) missing(row *catalog.Component) bool {
	return !p.hasNoToolkit() && p.Components[row.Name] == nil
}

func (p *planner) headersMissing(row *catalog.Component) bool {
	if row.Form == catalog.CarriedDriver {
		return p.missing(row)
	}
	return !p.hasNoToolkit() && !p.deferred(row) && len(p.Headers[row.HeaderOwner().Name]) == 0
}

// manual keeps a target that cannot be built out of `bazel build //...`.
func manual(unbuildable bool) attr {
	if unbuildable {
		return attribute("tags", []string{"manual"})
	}
	return attr{}
}

// componentTargets returns the targets of each library and set of headers in the catalog.
func (p *planner) componentTargets() []starlark.Target {
	var rules []starlark.Target
	for _, row := range catalog.Components {
		switch {
		case p.onlyLibrary != nil && row.HeaderOwner() != p.onlyLibrary:
		case p.deferred(row):
			rules = append(rules, p.deferredTargets(row)...)
		case row.PartOf == "":
			rules = append(rules, p.headerTargets(row)...)
			rules = append(rules, p.library(row))
		default:
			rules = append(rules, p.library(row))
		}
	}
	return rules
}

// headerFiles returns a component's headers as paths below dir, with a pattern for each directory of headers.
func (p *planner) headerFiles(component, dir string) starlark.Files {
	var files starlark.Files
	for _, entry := range p.Headers[component] {
		if entry.IsDir {
			files.Globs = append(files.Globs, dir+"/"+entry.Name+"/**")
		} else {
			files.Labels = append(files.Labels, dir+"/"+entry.Name)
		}
	}
	return files
}

// headerTargets returns NAME_own_headers, and the public NAME_headers, which adds TensorFlow's include paths.
func (p *planner) headerTargets(row *catalog.Component) []starlark.Target {
	var tensorFlowPaths starlark.Files
	for _, dir := range row.TensorFlow.HeaderDirs {
		if !strings.HasPrefix(dir, row.Name+"/") {
			tensorFlowPaths.Add(p.headerFiles(row.Name, strings.Replace(dir, "cuda/", declaredRoot+"/", 1)))
		}
	}
	deps := []string{":" + ownHeaders(row)}
	switch {
	case !row.TensorFlow.InCudaHeaders:
	case p.onlyLibrary != nil:
		// Depending on cuda_headers would download every library.
		deps = append(deps, p.mainLabel("//cuda:cuda_config"))
	default:
		deps = append(deps, ":cuda_headers")
	}
	public := []attr{attribute("hdrs", tensorFlowPaths), manual(p.headersMissing(row)), attribute("deps", deps)}
	return []starlark.Target{
		starlark.Rule(componentRule, ownHeaders(row), p.ownHeaderAttrs(row)...),
		starlark.Rule(componentRule, row.Name+"_headers", public...),
	}
}

func (p *planner) ownHeaderAttrs(row *catalog.Component) []attr {
	runtime := catalog.Named(catalog.Runtime)
	runtimeHeaders := p.label(runtime, ownHeaders(runtime))
	hdrs := attribute("hdrs", p.headerFiles(row.Name, declaredRoot+"/include"))
	includes := attribute("includes", []string{".", "third_party/gpus", declaredRoot + "/include"})
	switch {
	case row.Name == catalog.CCCL:
		// CCCL has its own package, so that only its users pay for listing its many files.
		return []attr{manual(p.headersMissing(row)), attribute("deps", []string{"//cccl", runtimeHeaders})}
	case p.headersMissing(row):
		return []attr{attribute("problem", p.problem(row)), manual(true)}
	case row == runtime:
		deps := []string{"//:cccl", "//toolkit:for_compiling", "//device:for_adapter"}
		return []attr{hdrs, includes, attribute("deps", deps)}
	}
	deps := []string{runtimeHeaders}
	for _, name := range row.Includes {
		if included := catalog.Named(name); !p.headersMissing(included) {
			deps = append(deps, p.label(included, ownHeaders(included)))
		}
	}
	if p.onlyLibrary != nil {
		return []attr{hdrs, attribute("deps", deps), includes}
	}
	return []attr{hdrs, attribute("deps", deps)}
}

// installedHeaders returns the header targets that make up cuda_headers. An add-on such as cuDNN is among them
// only if TensorFlow puts it there.
func (p *planner) installedHeaders() []string {
	var deps []string
	for _, row := range catalog.Components {
		if row.PartOf != "" || p.headersMissing(row) {
			continue
		}
		if !row.IsAddOn() || row.TensorFlow.InCudaHeaders {
			deps = append(deps, ":"+ownHeaders(row))
		}
	}
	return deps
}
