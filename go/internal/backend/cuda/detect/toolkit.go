package detect

// This file chooses one toolkit among those that the search finds.

import (
	"cmp"
	"iter"
	"slices"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/settings"
)

const toolkitParts = "a CUDA toolkit (include/cuda.h, the cudart library and bin/nvcc)"

// Target is the machine to find libraries for. The zero Target means the machine being searched.
type Target struct {
	CPU    string
	Jetson bool
}

// Finder runs one search. It is not for concurrent use.
type Finder struct {
	// Problems collects the search's errors, warnings and notes.
	Problems diag.List

	host         *host.Machine
	settings     *settings.Settings
	pin          *Pin
	processors   []processor
	places       map[string]*place
	versions     map[versionQuery]version.V
	nvccs        map[string]versionProbe
	resolvedDirs map[string]string
	symbols      map[string]binfile.SymbolVersions

	// The chosen toolkit.
	cuda           version.V
	cpu            string
	chosen         install
	compilerPlaces []*place
}

// NewFinder prepares a search for an installed toolkit.
func NewFinder(h *host.Machine, s *settings.Settings, target Target) *Finder {
	f := &Finder{
		host:         h,
		settings:     s,
		processors:   candidateProcessors(h, target),
		cpu:          target.CPU,
		places:       map[string]*place{},
		versions:     map[versionQuery]version.V{},
		nvccs:        map[string]versionProbe{},
		resolvedDirs: map[string]string{},
		symbols:      map[string]binfile.SymbolVersions{},
	}
	if f.cpu == "" && h.IsThisMachine() && h.OS == host.Linux {
		f.cpu = host.CPU()
	}
	return f
}

func (f *Finder) join(dir string, elements ...string) string { return f.host.OS.Join(dir, elements...) }

// FindToolkit chooses the first complete toolkit of the wanted version, or else the first incomplete one, and finds its
// compiler. It returns nil if there is none, and Problems then says why.
func (f *Finder) FindToolkit() *Toolkit {
	var steps iter.Seq[searchStep] = f.defaultSteps
	user, explicit := f.explicitStep()
	if len(f.Problems.Errors("")) > 0 {
		return nil
	}
	if explicit {
		steps = slices.Values([]searchStep{user})
	}
	var wanted settings.Value
	if f.pin == nil {
		wanted = f.settings.Get(settings.CudaVersion)
	}
	var searched []searchStep
	var otherVersions, incomplete []install
	for step := range steps {
		searched = append(searched, step)
		for _, candidate := range f.installs(step) {
			switch {
			case !candidate.Version.Matches(wanted.Version):
				otherVersions = append(otherVersions, candidate)
			case f.isComplete(candidate):
				f.reportSkippedToolkits(searched[:len(searched)-1], incomplete)
				return f.choose(candidate)
			default:
				incomplete = append(incomplete, candidate)
			}
		}
	}
	switch {
	case len(incomplete) > 0:
		return f.choose(incomplete[0])
	case len(otherVersions) > 0:
		f.Problems.Add(f.explainOtherVersions(wanted, otherVersions, explicit))
	default:
		f.Problems.Add(f.explainNoToolkit(searched, explicit))
	}
	return nil
}

// isComplete reports whether a toolkit has the cudart library and an nvcc.
func (f *Finder) isComplete(candidate install) bool {
	runtime, _ := f.findLibrary(catalog.Named(catalog.Runtime), candidate.places, candidate.Version, candidate.Version)
	if runtime == nil {
		return false
	}
	if f.nvccIn(candidate.places) != "" {
		return true
	}
	nvcc, _ := f.nvccElsewhere(candidate.Version)
	return nvcc != ""
}

func (f *Finder) choose(chosen install) *Toolkit {
	f.cuda, f.chosen = chosen.Version, chosen
	runtime, _ := f.findLibrary(catalog.Named(catalog.Runtime), chosen.places, f.cuda, f.cuda)
	if runtime != nil && f.cpu == "" {
		f.cpu = runtime.cpu
	}
	toolkit := &Toolkit{Version: f.cuda, Path: chosen.Path, ChosenBy: chosen.FoundBy, CPU: cmp.Or(f.cpu, "x86_64")}
	f.findCompiler(toolkit)
	return toolkit
}

// watchForInstall makes Bazel repeat the search when something is installed in a prefix.
func (f *Finder) watchForInstall(prefix string) {
	if !f.host.IsDir(prefix) && !catalog.IsPattern(prefix) {
		f.host.Watch(prefix)
	}
	p := f.place(prefix)
	for _, dir := range slices.Concat(p.include, p.bin) {
		f.host.List(dir)
	}
}
