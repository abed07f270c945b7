package cudaplan

import (
	"slices"
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/redist"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/repo/starlark"
)

// Library plans the repository of one library of a pinned toolkit. The main repository has the rest.
func Library(c *configure.Configuration, name, main string) *repo.Plan {
	p := &planner{Configuration: c, only: catalog.Named(name), repository: main}
	p.Plan = repo.NewPlan(virtualRoot)
	p.planHeaders()
	p.planLibraries(p.Components, "cuda")
	if p.holds(virtualRoot) {
		p.Aliases["cuda/"+declaredRoot] = virtualRoot
	}
	p.Substitutions = map[string]string{
		"%{component_targets}": p.componentTargets(),
		"%{file_groups}":       p.ownFileGroups(),
		"%{cuda}":              "@" + main,
	}
	return p.Plan
}

// label names a target of the main repository's cuda package, from the one being planned.
func (p *planner) label(row *catalog.Component, target string) string {
	if p.only != nil && row.HeaderOwner() != p.only {
		return p.mainLabel("//cuda:" + target)
	}
	return ":" + target
}

func (p *planner) mainLabel(label string) string {
	if p.only != nil {
		return "@" + p.repository + label
	}
	return label
}

func (p *planner) deferred(row *catalog.Component) bool {
	found := p.Components[row.HeaderOwner().Name]
	return found != nil && found.Deferred
}

// deferredTargets lead to a library's own repository, which Bazel fetches only when one of them is used.
func (p *planner) deferredTargets(row *catalog.Component) []build.Expr {
	names := []string{libraryTarget(row)}
	if row.PartOf == "" {
		names = append(names, ownHeaders(row), row.Name+"_headers")
	}
	var rules []build.Expr
	for _, name := range names {
		rules = append(rules, p.deferredTarget(row, name, name))
	}
	return rules
}

func (p *planner) deferredTarget(row *catalog.Component, name, inOwnRepository string) build.Expr {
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

func manualAlias(name string, actual any) build.Expr {
	return starlark.Rule("alias", name, attribute("actual", actual), manual(true))
}

// deviceLink is the step that is not named after a compiler.
const deviceLink = "link"

// readByStep holds what each step reads of the virtual root, apart from headers.
var readByStep = map[string]string{
	compilers.Nvcc: `bin/nvcc bin/nvcc.profile bin/cudafe++ bin/cudafe bin/ptxas bin/fatbinary
		nvvm/bin/cicc nvvm/libdevice/*`,
	compilers.Clang: "bin/ptxas bin/fatbinary nvvm/libdevice/*",
	deviceLink: `bin/nvcc bin/nvcc.profile bin/nvlink bin/fatbinary bin/crt/link.stub
		nvvm/lib64/libnvvm.so nvvm/libdevice/*`,
}

// declaredFiles returns the toolkit's files that a compiler, or the device link, reads.
// It is empty unless actions are to declare them.
func (p *planner) declaredFiles(step string) string {
	if !p.DeclareToolkit || p.empty() {
		return "[]"
	}
	globs := []string{"cuda/include/**", "fallback/**", "for_clang/**"}
	files := strings.Fields(readByStep[step])
	if step == deviceLink {
		deviceRuntime := "lib/" + p.libraryName(catalog.Named(catalog.DeviceRuntime), nil)
		globs = []string{"cuda/include/*.h", "cuda/include/crt/**", crossRoot + "/" + deviceRuntime}
		files = append(files, deviceRuntime)
	}
	for _, file := range files {
		globs = append(globs, "cuda/"+file)
	}
	return starlark.Value(starlark.Files{Globs: globs})
}

// wholeRoot returns a directory with the toolkit's bin, include and nvvm. No one archive of a pinned toolkit is that.
func (p *planner) wholeRoot() string {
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
func (p *planner) debuggerDownloads() string {
	labels := starlark.Dict{}
	for _, tool := range catalog.Debuggers {
		if p.IsPinned {
			labels[tool.Name] = "@" + p.repository + "_" + tool.Name + "//:BUILD"
		}
	}
	return starlark.Value(labels)
}

// debuggerPrefixes returns where an installed toolkit's debuggers may be.
func (p *planner) debuggerPrefixes() string {
	if p.empty() || p.IsPinned || p.Nvcc == nil {
		return "[]"
	}
	return starlark.Value(slices.Compact([]string{p.Path, p.OS.Join(p.Nvcc.Path, "../..")}))
}

// deferredFiles give the labels that an installed toolkit's files have to those of other repositories.
func (p *planner) deferredFiles() []build.Expr {
	var rules []build.Expr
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

// ownFileGroups are the files of a library's own repository that the main one has names for.
func (p *planner) ownFileGroups() string {
	var rules []build.Expr
	if slices.Contains(catalog.WithFileGroup, p.only) {
		files := p.headerFiles(p.only.Name, p.only.TensorFlow.HeaderDirs[0])
		rules = append(rules, fileGroup("tensorflow_files", files))
	}
	for _, row := range p.only.Family() {
		file := ":" + libraryTarget(row) // It says why it is missing.
		if !p.missing(row) {
			file = libraryDir(row, "cuda") + p.libraryName(row, p.Components[row.Name])
		}
		if slices.Contains(catalog.WithLibraryKey, row) {
			rules = append(rules, fileGroup(libraryFile(row), []string{file}))
		}
	}
	return starlark.Rules(rules)
}
