// Package cudaplan turns a configuration into a plan of @local_config_cuda: its links, its data files, and the values
// of the template keys. The configuration is the only input, so a saved configuration gives the same plan.
// Package repo writes the plan.
package cudaplan

import (
	"maps"
	"slices"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/settings"
)

// planner builds one plan from one configuration.
type planner struct {
	*configure.Configuration
	*repo.Plan
	// off is set if CUDA is switched off. All targets then exist, and are empty.
	off bool
	// failure says why no CUDA build can work, if so. The targets are then empty too.
	failure string
	// repository is the main repository's declared name. The repositories of pinned libraries are named after it.
	repository string
	// directory is where the repository will be written, or empty if that is not known.
	directory string
	// onlyLibrary is set when planning the repository of one pinned library, and is that library.
	onlyLibrary *catalog.Component
}

// New plans the repository of a configuration, which may have failed.
// The repository is its declared name, and the directory is where it will be written, or empty if that is not known.
func New(c *configure.Configuration, repository, directory string) *repo.Plan {
	if c.Failed() {
		p := placeholder(c.OS)
		p.NameForUsers, p.IsAbsent = c.NameForUsers, c.IsAbsent
		p.failure = c.Diagnostics.Errors("").String()
		return p.plan()
	}
	return (&planner{Configuration: c, repository: repository, directory: directory}).plan()
}

// Off plans the repository with CUDA switched off. The plan is checked in, so it assumes the name local_config_cuda.
func Off(system host.OS) *repo.Plan {
	p := placeholder(system)
	p.NameForUsers = settings.CudaRepository
	p.off = true
	return p.plan()
}

// placeholder returns a planner with no toolkit, and with the empty headers that TensorFlow's CPU builds include.
func placeholder(system host.OS) *planner {
	toolkit := &detect.Toolkit{Headers: map[string][]detect.Entry{}}
	for _, name := range []string{"cuda.h", "cublas.h", "cudnn.h", "cupti.h", "nvml.h"} {
		owner := catalog.OwnerOf(name, host.Linux.Match).Name
		toolkit.Headers[owner] = []detect.Entry{{Name: name}}
	}
	c := &configure.Configuration{Toolkit: toolkit, OS: system, DefaultCompiler: compilers.Nvcc}
	return &planner{Configuration: c}
}

// hasNoToolkit reports whether CUDA is off or detection failed. The targets are then empty.
func (p *planner) hasNoToolkit() bool { return p.off || p.failure != "" }

func (p *planner) plan() *repo.Plan {
	p.Plan = repo.NewPlan(virtualRoot)
	p.planRoot()
	p.planDriver()
	p.SetFacts(p.facts())
	for _, key := range Keys {
		p.Substitutions["%{"+key.Name+"}"] = key.value(p)
	}
	return p.Plan
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
