// Package cudaplan turns a configuration into @local_config_cuda: links, small files, and the substitutions
// for its templates. The configuration is its only input, so a saved one gives the same plan. Package repo writes it.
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

type planner struct {
	*configure.Configuration
	*repo.Plan
	// off plans the repository without CUDA, whose targets exist and are empty.
	off bool
	// failure is why no CUDA build can work. The targets are then as with CUDA off.
	failure string
	// repository is the main repository's declared name, which those of a pinned toolkit's libraries start with.
	repository string
	directory  string
	// only is the library whose own repository is being planned.
	only *catalog.Component
}

// New plans the repository of a configuration, which may have failed.
// The directory is where it will be, or empty if that is not known.
func New(c *configure.Configuration, repository, directory string) *repo.Plan {
	if c.Failed() {
		p := placeholder(c.OS)
		p.NameForUsers, p.IsAbsent = c.NameForUsers, c.IsAbsent
		p.failure = c.Diagnostics.Errors("").String()
		return p.finish()
	}
	return (&planner{Configuration: c, repository: repository, directory: directory}).finish()
}

// Off plans the repository without CUDA. That is done ahead of time, so the plan knows only the usual name.
func Off(system host.OS) *repo.Plan {
	p := placeholder(system)
	p.NameForUsers = settings.CudaRepository
	p.off = true
	return p.finish()
}

// placeholder has the empty headers that TensorFlow's CPU builds include.
func placeholder(system host.OS) *planner {
	toolkit := &detect.Toolkit{Headers: map[string][]detect.Entry{}}
	for _, name := range []string{"cuda.h", "cublas.h", "cudnn.h", "cupti.h", "nvml.h"} {
		owner := catalog.OwnerOf(name, host.Linux.Match).Name
		toolkit.Headers[owner] = []detect.Entry{{Name: name}}
	}
	return &planner{Configuration: &configure.Configuration{Toolkit: toolkit, OS: system, DefaultCompiler: compilers.Nvcc}}
}

// empty reports whether the targets only stand in for a toolkit's.
func (p *planner) empty() bool { return p.off || p.failure != "" }

func (p *planner) finish() *repo.Plan {
	p.Plan = repo.NewPlan(virtualRoot)
	p.planRoot()
	p.planDriver()
	for _, key := range Keys {
		p.Substitutions["%{"+key.Name+"}"] = key.value(p)
	}
	return p.Plan
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
