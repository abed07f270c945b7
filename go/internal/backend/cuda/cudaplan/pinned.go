package cudaplan

// This file has the parts of a plan that concern a pinned toolkit, whose libraries have their own repositories.

import (
	"slices"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/starlark"
)

// Library plans the repository of one library of a pinned toolkit. main is the name of the main repository.
func Library(c *configure.Configuration, name, main string) *repo.Plan {
	p := &planner{Configuration: c, onlyLibrary: catalog.Named(name), repository: main}
	p.Plan = repo.NewPlan(virtualRoot)
	p.planHeaders()
	p.planLibraries(p.Components, "cuda")
	if p.plansFilesAt(virtualRoot) {
		p.Aliases["cuda/"+declaredRoot] = virtualRoot
	}
	p.Files["private/BUILD"] = ""
	p.SetFacts(starlark.Struct{"components": p.componentTargets(), "file_groups": p.ownFileGroups()})
	return p.Plan
}

// label returns the label of a row's target, as the repository that is being planned must spell it.
func (p *planner) label(row *catalog.Component, target string) string {
	if p.onlyLibrary != nil && row.HeaderOwner() != p.onlyLibrary {
		return p.mainLabel("//cuda:" + target)
	}
	return ":" + target
}

// mainLabel spells a label of the main repository for the repository that is being planned.
func (p *planner) mainLabel(label string) string {
	if p.onlyLibrary != nil {
		return "@" + p.repository + label
	}
	return label
}

// deferred reports whether a row has its own repository, which is downloaded only when a build uses it.
func (p *planner) deferred(row *catalog.Component) bool {
	found := p.Components[row.HeaderOwner().Name]
	return found != nil && found.Deferred
}

// deferredTargets returns aliases of the targets in a library's own repository.
func (p *planner) deferredTargets(row *catalog.Component) []starlark.Target {
	names := []string{libraryTarget(row)}
	if row.PartOf == "" {
		names = append(names, ownHeaders(row), row.Name+"_headers")
	}
	var rules []starlark.Target
	for _, name := range names {
		rules = append(rules, p.deferredTarget(row, name, name))
	}
	return rules
}

func (p *planner) deferredTarget(row *catalog.Component, name, inOwnRepository string) starlark.Target {
	label := p.deferredLabel(row, "", inOwnRepository)
	if p.Cross == nil {
		return manualAlias(name, label)
	}
	forArm := p.deferredLabel(row, redist.CrossSuffix, inOwnRepository)
	return manualAlias(name, starlark.Select{crossCondition: forArm, defaultCondition: label})
}

func (p *planner) deferredLabel(row *catalog.Component, suffix, target string) string {
	return "@" + p.repository + "_" + row.HeaderOwner().Name + suffix + "//cuda:" + target
}

func manualAlias(name string, actual any) starlark.Target {
	return starlark.Rule("alias", name, attribute("actual", actual), manual(true))
}

// toolkitRoot returns a directory with the toolkit's bin, include and nvvm. For a pinned toolkit, no single
// archive has all three, so the directory is the repository's virtual root.
func (p *planner) toolkitRoot() string {
	if p.IsPinned && p.directory != "" {
		return p.OS.Join(p.directory, virtualRoot)
	}
	return p.Path
}

// deferredTools returns the label of each program that is downloaded when it is used, by its place in the virtual root.
func (p *planner) deferredTools() map[string]string {
	labels := map[string]string{}
	for _, tool := range catalog.Inspectors {
		if place := "bin/" + tool.Name; p.IsPinned && p.Tools[place] == "" {
			labels[place] = "@" + p.repository + "_" + tool.Name + "//:archives/" + tool.Archive + "/" + place
		}
	}
	return labels
}

// debuggerDownloads returns, for a pinned toolkit, a file of the repository that has each debugger.
func (p *planner) debuggerDownloads() starlark.Dict {
	labels := starlark.Dict{}
	for _, tool := range catalog.Debuggers {
		if p.IsPinned {
			labels[tool.Name] = "@" + p.repository + "_" + tool.Name + "//:BUILD"
		}
	}
	return labels
}

// debuggerPrefixes returns where an installed toolkit's debuggers may be.
func (p *planner) debuggerPrefixes() []string {
	if p.hasNoToolkit() || p.IsPinned || p.Nvcc == nil {
		return nil
	}
	return slices.Compact([]string{p.Path, p.OS.Join(p.Nvcc.Path, "../..")})
}

// deferredFiles returns aliases that give files in other repositories the labels of an installed toolkit's files.
func (p *planner) deferredFiles() []starlark.Target {
	var rules []starlark.Target
	tools := p.deferredTools()
	for _, place := range sortedKeys(tools) {
		rules = append(rules, manualAlias("cuda/"+place, tools[place]))
	}
	for _, row := range catalog.WithLibraryKey {
		if p.deferred(row) {
			file := libraryDir(row, "cuda") + p.libraryName(row, p.Components[row.Name])
			rules = append(rules, p.deferredTarget(row, file, libraryFile(row)))
		}
	}
	return rules
}

// libraryFile names, in a library's own repository, the file of a row.
func libraryFile(row *catalog.Component) string { return row.Name + "_file" }

// ownFileGroups returns the filegroups of a library's own repository that the main repository has aliases of.
func (p *planner) ownFileGroups() []starlark.Target {
	var rules []starlark.Target
	if slices.Contains(catalog.WithFileGroup, p.onlyLibrary) {
		files := p.headerFiles(p.onlyLibrary.Name, p.onlyLibrary.TensorFlow.HeaderDirs[0])
		rules = append(rules, fileGroup("tensorflow_files", files))
	}
	for _, row := range p.onlyLibrary.Family() {
		file := ":" + libraryTarget(row) // If the file is missing, this target reports why.
		if !p.missing(row) {
			file = libraryDir(row, "cuda") + p.libraryName(row, p.Components[row.Name])
		}
		if slices.Contains(catalog.WithLibraryKey, row) {
			rules = append(rules, fileGroup(libraryFile(row), []string{file}))
		}
	}
	return rules
}
