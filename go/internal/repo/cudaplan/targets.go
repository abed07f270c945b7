package cudaplan

import (
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/repo/starlark"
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
			rules = append(append(rules, p.headerTargets(row)...), p.library(row))
		default:
			rules = append(rules, p.library(row))
		}
	}
	return starlark.Rules(rules)
}

func (p *planner) headerFiles(component, dir string) starlark.Files {
	labels, globs := entryFiles(dir, p.Headers[component])
	return starlark.Files{Labels: labels, Globs: globs}
}

func (p *planner) headerTargets(row *catalog.Component) []build.Expr {
	missing := p.headersMissing(row)
	runtime := catalog.Named("cudart")
	hdrs, includes := attribute("hdrs", p.headerFiles(row.Name, declaredRoot+"/include")), attribute("includes", []string{".", "third_party/gpus", declaredRoot + "/include"})
	own := []attr{hdrs, attribute("deps", []string{p.label(runtime, ownHeaders(runtime))})}
	switch {
	case row.Name == "cccl":
		// In a package of its own, so that only its users pay for listing its many files.
		own = []attr{manual(missing), attribute("deps", []string{"//cccl", ":cudart_own_headers"})}
	case missing:
		own = []attr{attribute("problem", p.problem(row)), manual(true)}
	case row == runtime:
		own = []attr{hdrs, includes, attribute("deps", []string{"//:cccl", "//toolkit:for_compiling", "//device:for_adapter"})}
	case p.only != nil:
		own = append(own, includes)
	}
	var spellings starlark.Files
	for _, dir := range otherHeaderDirs[row.Name] {
		if !strings.HasPrefix(dir, row.Name+"/") {
			spellings.Add(p.headerFiles(row.Name, strings.Replace(dir, "cuda/", declaredRoot+"/", 1)))
		}
	}
	deps := []string{":" + ownHeaders(row)}
	if p.only != nil {
		deps = append(deps, p.label(runtime, "cuda_config")) // All of cuda_headers would download every library.
	} else if slices.Contains(classicHeaders, row.Name) {
		deps = append(deps, ":cuda_headers")
	}
	return []build.Expr{
		starlark.Rule(componentRule, ownHeaders(row), own...),
		starlark.Rule(componentRule, row.Name+"_headers", attribute("hdrs", spellings), manual(missing), attribute("deps", deps)),
	}
}

// installed returns the labels of those components that were found.
func (p *planner) installed(names ...string) []string {
	return p.labels(slices.DeleteFunc(names, func(name string) bool { return p.missing(catalog.Named(name)) }))
}

func (p *planner) installedHeaders() []string {
	var deps []string
	for _, row := range catalog.Components {
		if row.PartOf == "" && !p.headersMissing(row) && (row.Origin != catalog.AddOn || row.Name == "cudnn" && !p.deferred(row)) {
			deps = append(deps, ":"+ownHeaders(row))
		}
	}
	return deps
}
