// Package cudaplan turns a configuration into @local_config_cuda: links, small files, and the substitutions
// for its templates. It reads nothing from the machine; package repo does the writing.
package cudaplan

import (
	"maps"
	"slices"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/repo"
)

type planner struct {
	*configure.Configuration
	*repo.Plan
	// off plans the repository without CUDA, whose targets exist and are empty.
	off bool
	// failure is why no CUDA build can work. The targets are then as with CUDA off.
	failure string
	// repository is the main repository's name, which those of a pinned toolkit's libraries start with.
	repository string
	// only is the library whose own repository is being planned.
	only *catalog.Component
}

// New plans the repository of a configuration, which may have failed.
func New(c *configure.Configuration, repository string) *repo.Plan {
	if c.Failed() {
		p := placeholder(c.OS)
		p.off, p.failure = false, c.Diagnostics.Errors("").String()
		return p.finish()
	}
	return (&planner{Configuration: c, repository: repository}).finish()
}

// Off plans the repository without CUDA.
func Off(system host.OS) *repo.Plan { return placeholder(system).finish() }

// placeholder has the empty headers that TensorFlow's CPU builds include.
func placeholder(system host.OS) *planner {
	toolkit := &detect.Toolkit{Headers: map[string][]detect.Entry{}}
	for _, name := range []string{"cuda.h", "cublas.h", "cudnn.h", "cupti.h", "nvml.h"} {
		owner := catalog.OwnerOf(name, host.Linux.Match).Name
		toolkit.Headers[owner] = []detect.Entry{{Name: name}}
	}
	return &planner{Configuration: &configure.Configuration{Toolkit: toolkit, OS: system, DefaultCompiler: "nvcc"}, off: true}
}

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
