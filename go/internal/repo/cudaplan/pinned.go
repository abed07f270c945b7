package cudaplan

import (
	"strings"

	"github.com/bazelbuild/buildtools/build"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/fit"
	"cuda_configure/go/internal/backend/cuda/redist"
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
	p.Substitutions = map[string]string{"%{component_targets}": p.componentTargets(), "%{cuda}": "@" + main}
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
		repository := "@" + p.repository + "_" + row.HeaderOwner().Name
		var actual any = repository + "//cuda:" + name
		if p.Cross != nil {
			forArm := repository + redist.CrossSuffix + "//cuda:" + name
			actual = starlark.Select{crossCondition: forArm, defaultCondition: actual}
		}
		rules = append(rules, starlark.Rule("alias", name, attribute("actual", actual), manual(true)))
	}
	return rules
}

// deviceLink is the step that is not named after a compiler.
const deviceLink = "link"

// readByStep holds what each step reads of the virtual root, apart from headers.
var readByStep = map[string]string{
	fit.Nvcc: `bin/nvcc bin/nvcc.profile bin/cudafe++ bin/cudafe bin/ptxas bin/fatbinary
		nvvm/bin/cicc nvvm/libdevice/*`,
	fit.Clang: "bin/ptxas bin/fatbinary nvvm/libdevice/*",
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
