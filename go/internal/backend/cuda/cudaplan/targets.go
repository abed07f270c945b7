package cudaplan

import (
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/repo/starlark"
)

type attr = starlark.Attr

func attribute(name string, value any) attr { return attr{Name: name, Value: value} }

const componentRule = "cuda_component"

func ownHeaders(row *catalog.Component) string { return row.HeaderOwner().Name + "_own_headers" }

// libraryTarget differs for the runtime, whose plain name follows the `runtime` flag.
func libraryTarget(row *catalog.Component) string {
	if row.Name == catalog.Runtime {
		return row.Name + "_shared"
	}
	return row.TargetName()
}

func (p *planner) labels(names []string) []string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = p.label(catalog.Named(name), catalog.Named(name).TargetName())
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
	if row.Form == catalog.CarriedDriver {
		return p.missing(row)
	}
	return !p.empty() && !p.deferred(row) && len(p.Headers[row.HeaderOwner().Name]) == 0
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
		switch {
		case p.only != nil && row.HeaderOwner() != p.only:
		case p.deferred(row):
			rules = append(rules, p.deferredTargets(row)...)
		case row.PartOf == "":
			rules = append(rules, p.headerTargets(row)...)
			rules = append(rules, p.library(row))
		default:
			rules = append(rules, p.library(row))
		}
	}
	return starlark.Rules(rules)
}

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

// headerTargets returns the target of a row's own headers, and the public one that adds TensorFlow's spellings.
func (p *planner) headerTargets(row *catalog.Component) []build.Expr {
	var spellings starlark.Files
	for _, dir := range row.TensorFlow.HeaderDirs {
		if !strings.HasPrefix(dir, row.Name+"/") {
			spellings.Add(p.headerFiles(row.Name, strings.Replace(dir, "cuda/", declaredRoot+"/", 1)))
		}
	}
	deps := []string{":" + ownHeaders(row)}
	switch {
	case !row.TensorFlow.InCudaHeaders:
	case p.only != nil:
		deps = append(deps, p.mainLabel("//cuda:cuda_config")) // All of cuda_headers would download every library.
	default:
		deps = append(deps, ":cuda_headers")
	}
	public := []attr{attribute("hdrs", spellings), manual(p.headersMissing(row)), attribute("deps", deps)}
	return []build.Expr{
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
		// In a package of its own, so that only its users pay for listing its many files.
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
	if p.only != nil {
		return []attr{hdrs, attribute("deps", deps), includes}
	}
	return []attr{hdrs, attribute("deps", deps)}
}

// installedHeaders returns the header targets that make up cuda_headers. Of the add-ons it has those that TensorFlow
// puts there.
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
