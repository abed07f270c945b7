package detect

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

const toolkitParts = "a CUDA toolkit (include/cuda.h, the cudart library and bin/nvcc)"

// Target is the machine that libraries are wanted for. The zero Target is the one being inspected.
type Target struct {
	CPU    string
	Jetson bool
}

// Finder runs one search. It is not for concurrent use.
type Finder struct {
	// Problems collects what the search has to say.
	Problems diag.List

	host         *host.Machine
	settings     *settings.Settings
	processors   []processor
	places       map[string]*place
	versions     map[string]version.V
	nvccs        map[string]nvccAnswer
	resolvedDirs map[string]string
	symbols      map[string]binfile.SymbolVersions

	// The chosen toolkit.
	cuda           version.V
	cpu            string
	chosen         install
	compilerPlaces []*place
}

// NewFinder prepares a search.
func NewFinder(h *host.Machine, s *settings.Settings, target Target) *Finder {
	f := &Finder{
		host: h, settings: s, processors: candidateProcessors(h, target), cpu: target.CPU,
		places: map[string]*place{}, versions: map[string]version.V{}, nvccs: map[string]nvccAnswer{}, resolvedDirs: map[string]string{},
		symbols: map[string]binfile.SymbolVersions{},
	}
	if f.cpu == "" && h.Live() && h.OS == host.Linux {
		f.cpu = host.CPU()
	}
	return f
}

func (f *Finder) join(dir string, elements ...string) string { return f.host.OS.Join(dir, elements...) }

// Toolkit chooses the toolkit and finds its compiler. It returns nil if there is none; Problems says why.
func (f *Finder) Toolkit() *Toolkit {
	var origins iter.Seq[origin] = f.defaultOrigins
	user, explicit := f.userOrigin()
	if len(f.Problems.Errors("")) > 0 {
		return nil
	}
	if explicit {
		origins = slices.Values([]origin{user})
	}
	wanted := f.settings.Get(settings.CudaVersion)
	var searched []origin
	var otherVersions, incomplete []install
	for o := range origins {
		searched = append(searched, o)
		for _, candidate := range f.installs(o) {
			switch {
			case !candidate.Version.Matches(wanted.Version):
				otherVersions = append(otherVersions, candidate)
			case f.isComplete(candidate):
				f.reportPassedOver(searched[:len(searched)-1], incomplete)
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
		f.Problems.Add(f.explainAbsence(searched, explicit))
	}
	return nil
}

func (f *Finder) isComplete(candidate install) bool {
	runtime, _ := f.library(catalog.Named("cudart"), candidate.places, candidate.Version, candidate.Version)
	if runtime == nil {
		return false
	}
	if nvcc := f.nvccIn(candidate.places); nvcc != "" {
		return true
	}
	nvcc, _ := f.nvccElsewhere(candidate.Version)
	return nvcc != ""
}

func (f *Finder) choose(chosen install) *Toolkit {
	f.cuda, f.chosen = chosen.Version, chosen
	if runtime, _ := f.library(catalog.Named("cudart"), chosen.places, f.cuda, f.cuda); runtime != nil && f.cpu == "" {
		f.cpu = runtime.cpu
	}
	toolkit := &Toolkit{Version: f.cuda, Path: chosen.Path, ChosenBy: chosen.FoundBy, CPU: f.cpu}
	if toolkit.CPU == "" {
		toolkit.CPU = "x86_64"
	}
	f.findCompiler(toolkit)
	return toolkit
}

// reportPassedOver says why a hint that came earlier in the order was not followed.
func (f *Finder) reportPassedOver(earlier []origin, incomplete []install) {
	for _, candidate := range incomplete {
		f.Problems.Add(diag.New(diag.IgnoredSetting, "Passed over CUDA %s in %s (from %s): it lacks nvcc or the cudart library.", candidate.Version, candidate.Path, candidate.FoundBy))
	}
	for _, o := range earlier {
		if (o.source == settings.CudaHome.Name || o.source == settings.CudaPath.Name) && len(f.installs(o)) == 0 {
			f.Problems.Add(diag.New(diag.IgnoredSetting, "Passed over %s=%s: it holds no CUDA toolkit.", o.source, f.settings.Raw(o.source)))
		}
	}
}

func (f *Finder) explainOtherVersions(wanted settings.Value, seen []install, explicit bool) *diag.Diagnostic {
	problem := diag.New(diag.VersionMismatch, "%s asks for a CUDA that was not found.", wanted)
	for _, other := range seen {
		problem.Details = appendNew(problem.Details, fmt.Sprintf("%s holds CUDA %s (from %s).", other.Path, other.Version, other.FoundBy))
	}
	if explicit {
		problem.Because(f.describeOthers()...)
	}
	return problem.WithFix("Set %s to %s, or point CUDA_TOOLKIT_PATH at CUDA %s.", wanted.Source, seen[0].Version, wanted.Version)
}

func (f *Finder) explainAbsence(searched []origin, explicit bool) *diag.Diagnostic {
	var looked []string
	for _, o := range searched {
		for _, prefix := range o.prefixes {
			f.watchFor(prefix)
			if problem := f.explainPartial(o, prefix); problem != nil {
				return problem
			}
			looked = appendNew(looked, fmt.Sprintf("%s (%s)", prefix, o.source))
		}
	}
	if explicit {
		source := searched[0].source
		return diag.New(diag.ToolkitNotFound, "%s names %s, which holds no CUDA toolkit.", source, searched[0].prefixes[0]).
			Looked(toolkitParts, searched[0].prefixes).Because(f.describeOthers()...).
			WithFix("Point %s at the directory that holds bin/nvcc, or unset it to search the standard places.", source)
	}
	if f.host.OS == host.Darwin {
		return diag.New(diag.UnsupportedSystem, "There is no CUDA for this Mac: NVIDIA's last release for macOS was 10.2, for macOS 10.13 on Intel, and none is installed.").
			Looked(toolkitParts, looked).WithFix("Build without --config=cuda and with TF_NEED_CUDA unset, or build on Linux or Windows.")
	}
	return diag.New(diag.ToolkitNotFound, "No CUDA toolkit was found.").Looked(toolkitParts, looked).
		Because("CUDA_TOOLKIT_PATH is not set, and no nvcc on PATH leads to one.").
		WithFix("Install CUDA, or add to .bazelrc: build:cuda --repo_env=CUDA_TOOLKIT_PATH=/path/to/cuda")
}

// explainPartial recognises a prefix that has some of CUDA and no cuda.h.
func (f *Finder) explainPartial(o origin, prefix string) *diag.Diagnostic {
	here := []*place{f.place(prefix)}
	runtime, _ := f.library(catalog.Named("cudart"), here, nil, nil)
	nvcc := f.nvccIn(here)
	var has string
	lacks := []string{"no headers (cuda.h)"}
	switch {
	case runtime != nil:
		has = "CUDA's run-time libraries (" + runtime.describe(f.host) + ")"
		if nvcc == "" {
			lacks = slices.Insert(lacks, 0, "no nvcc")
		}
	case nvcc != "":
		has = "nvcc"
		lacks = append(lacks, "no cudart library")
	default:
		return nil
	}
	return diag.New(diag.ToolkitIncomplete, "%s (from %s) has %s, but %s.", prefix, o.source, has, strings.Join(lacks, " and ")).
		Looked("cuda.h", here[0].include).Because(f.describeOthers()...).
		WithFix("Install the development packages there (conda: cuda-nvcc and cuda-cudart-dev; Debian: nvidia-cuda-toolkit), " +
			"or list the prefix that has the rest beside it in CUDA_TOOLKIT_PATH.")
}

// watchFor makes Bazel search again once something is installed in a prefix.
func (f *Finder) watchFor(prefix string) {
	if !f.host.IsDir(prefix) && !catalog.IsPattern(prefix) {
		f.host.Watch(prefix)
	}
	p := f.place(prefix)
	for _, dir := range slices.Concat(p.include, p.bin) {
		f.host.List(dir)
	}
}
