// Package plan turns a configuration into a repository: links, small files, and the substitutions
// for its templates. It reads nothing from the machine.
package plan

import (
	"maps"
	"slices"

	"cuda_configure/go/internal/catalog"
	"cuda_configure/go/internal/configure"
	"cuda_configure/go/internal/detect"
	"cuda_configure/go/internal/host"
)

// Plan is a repository, apart from its templates. Paths start at the repository's root.
type Plan struct {
	// Links lead to the toolkit's files and directories.
	Links map[string]string `json:"-"`
	// Aliases lead to other directories of the repository.
	Aliases       map[string]string `json:"aliases"`
	Files         map[string]string `json:"files"`
	Substitutions map[string]string `json:"substitutions"`
}

type planner struct {
	*configure.Configuration
	*Plan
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
func New(c *configure.Configuration, repository string) *Plan {
	if c.Failed() {
		p := placeholder(c.OS)
		p.off, p.failure = false, c.Diagnostics.Errors("").String()
		return p.finish()
	}
	return (&planner{Configuration: c, repository: repository}).finish()
}

// Off plans the repository without CUDA.
func Off(system host.OS) *Plan { return placeholder(system).finish() }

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

func (p *planner) finish() *Plan {
	p.Plan = &Plan{Links: map[string]string{}, Aliases: map[string]string{}, Files: map[string]string{}, Substitutions: map[string]string{}}
	p.planRoot()
	p.planDriver()
	for _, key := range Keys {
		p.Substitutions["%{"+key.Name+"}"] = key.value(p)
	}
	return p.Plan
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
