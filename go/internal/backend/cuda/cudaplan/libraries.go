package cudaplan

// This file has the target of each library.

import (
	"path"
	"slices"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/repo/starlark"
)

const (
	crossCondition   = "//private:cross"
	defaultCondition = "//conditions:default"
)

// library returns a row's target. With a cross toolchain, its files depend on the target platform.
func (p *planner) library(row *catalog.Component) starlark.Target {
	name, headers := libraryTarget(row), []string{":" + ownHeaders(row)}
	if p.hasNoToolkit() || p.headersMissing(row) {
		return starlark.Rule(componentRule, name, manual(p.missing(row)), attribute("deps", headers))
	}
	attrs := p.libraryAttrs(row, p.Components[row.Name], p.Diagnostics, "cuda")
	if p.Cross != nil {
		problems := slices.Concat(p.Cross.Diagnostics.Errors(row.Name), p.Diagnostics)
		for i, cross := range p.libraryAttrs(row, p.Cross.Components[row.Name], problems, crossRoot) {
			if starlark.Value(cross.Value) != starlark.Value(attrs[i].Value) {
				attrs[i].Value = starlark.Select{crossCondition: cross.Value, defaultCondition: attrs[i].Value}
			}
		}
	}
	return starlark.Rule(componentRule, name, append(attrs, manual(p.missing(row)))...)
}

// libraryAttrs returns the attributes of a row's target. Their names and order are the same whether or not the
// library was found, so that the caller can compare two platforms.
func (p *planner) libraryAttrs(
	row *catalog.Component, found *detect.Component, problems diag.List, root string,
) []attr {
	var shared, static, stub, importLibrary, data []string
	problem, deps := "", []string{":" + ownHeaders(row)}
	file := libraryDir(row, root) + p.libraryName(row, found)
	switch {
	case found == nil:
		found = &detect.Component{}
		problem = problems.Errors(row.Name).First().String()
	case found.Library == "":
	case row.Form == catalog.Bitcode:
		data = []string{file}
	case p.OS == host.Windows:
		// Static libraries go here too, because MSVC's linker fails on the whole archive of the static runtime.
		importLibrary = withArchives(file, found)
		if found.DLL != "" && row.Form != catalog.Driver {
			shared = []string{p.runtimeFile(row, root, found.Soname)}
		}
	case row.Form == catalog.Static:
		static = withArchives(file, found)
	case row.Form == catalog.Driver:
		stub = []string{file}
	default:
		shared = []string{file}
	}
	linkopts := row.WindowsLinkopts
	if p.OS != host.Windows {
		lacking := func(flag string) bool { return flag == "-lrt" && p.OS == host.Darwin }
		linkopts = slices.DeleteFunc(slices.Clone(row.Linkopts), lacking)
	}
	if row.Relocatable {
		deps = append(deps, p.mainLabel("//toolkit:for_linking"))
	}
	if row.LoadsDriver {
		deps = append(deps, "//driver:if_requested")
	}
	bundled, plugins := found.Bundled, found.Plugins
	if found.LacksOrigin && !row.PluginsStayUnlinked {
		// The library cannot find its plugins by itself. Once they are linked, dlopen finds them by soname.
		bundled, plugins = slices.Concat(plugins, bundled), nil
	}
	files := func(entries []detect.Entry) (names []string) {
		for _, entry := range entries {
			names = append(names, p.runtimeFile(row, root, entry.Name))
		}
		return names
	}
	return []attr{
		attribute("shared", shared),
		attribute("static", static),
		attribute("stub", stub),
		attribute("import_library", importLibrary),
		attribute("bundled", files(bundled)),
		attribute("plugins", files(plugins)),
		attribute("data", data),
		attribute("is_driver", row.Form == catalog.CarriedDriver),
		attribute("lacks_origin", found.LacksOrigin),
		attribute("linkopts", linkopts),
		attribute("library_problem", problem),
		attribute("opens", p.labels(found.Opens)),
		attribute("deps", append(deps, p.labels(found.Needs)...)),
	}
}

// withArchives returns a static library, and the further archives in its directory that are linked after it.
func withArchives(file string, found *detect.Component) []string {
	files := []string{file}
	for _, archive := range found.Archives {
		files = append(files, path.Join(path.Dir(file), path.Base(archive)))
	}
	return files
}
