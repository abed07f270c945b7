package detect

// This file builds the diagnostics for a search that failed or skipped something.

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// reportSkippedToolkits warns of the hints and incomplete toolkits that came before the chosen toolkit.
func (f *Finder) reportSkippedToolkits(earlier []searchStep, incomplete []install) {
	for _, candidate := range incomplete {
		f.Problems.Add(diag.New(diag.IgnoredSetting,
			"Skipped CUDA %s in %s (from %s): it lacks nvcc or the cudart library.",
			candidate.Version, candidate.Path, candidate.FoundBy))
	}
	for _, step := range earlier {
		isToolkitHint := step.source == settings.CudaHome.Name || step.source == settings.CudaPath.Name
		if isToolkitHint && len(f.installs(step)) == 0 {
			const format = "Skipped %s=%s: it holds no CUDA toolkit."
			f.Problems.Add(diag.New(diag.IgnoredSetting, format, step.source, f.settings.Raw(step.source)))
		}
	}
}

func (f *Finder) explainOtherVersions(wanted settings.Value, seen []install, explicit bool) *diag.Diagnostic {
	problem := diag.New(diag.VersionMismatch, "%s asks for a CUDA release that was not found.", wanted)
	for _, other := range seen {
		detail := fmt.Sprintf("%s holds CUDA %s (from %s).", other.Path, other.Version, other.FoundBy)
		problem.Details = appendNew(problem.Details, detail)
	}
	if explicit {
		problem.Because(f.describeOthers()...)
	}
	return problem.WithFix("Set %s to %s, or point CUDA_TOOLKIT_PATH at CUDA %s.",
		wanted.Source, seen[0].Version, wanted.Version)
}

func (f *Finder) explainNoToolkit(searched []searchStep, explicit bool) *diag.Diagnostic {
	var looked []string
	for _, step := range searched {
		for _, prefix := range step.prefixes {
			f.watchForInstall(prefix)
			problem := f.explainPartial(step, prefix)
			if problem != nil {
				return problem
			}
			looked = appendNew(looked, fmt.Sprintf("%s (%s)", prefix, step.source))
		}
	}
	if explicit {
		source, prefixes := searched[0].source, searched[0].prefixes
		return diag.New(diag.ToolkitNotFound, "%s names %s, which holds no CUDA toolkit.", source, prefixes[0]).
			Looked(toolkitParts, prefixes).
			Because(f.describeOthers()...).
			WithFix("Point %s at the directory that holds bin/nvcc, or unset it to search the standard places.", source)
	}
	if f.host.OS == host.Darwin {
		return diag.New(diag.UnsupportedSystem, "There is no CUDA for this Mac: "+
			"NVIDIA's last release for macOS was 10.2, for macOS 10.13 on Intel, and none is installed.").
			Looked(toolkitParts, looked).
			WithFix("Build without --config=cuda and with TF_NEED_CUDA unset, or build on Linux or Windows.")
	}
	config := bazelrc.Cuda
	if f.settings.AttributeIsOn(settings.NeedCuda) {
		config = "" // An attribute enables CUDA, so builds use no config.
	}
	return diag.New(diag.ToolkitNotFound, "No CUDA toolkit was found.").Looked(toolkitParts, looked).
		Because("CUDA_TOOLKIT_PATH is not set, and no nvcc on PATH leads to one.").
		WithFix("Install CUDA, or add to .bazelrc: %s",
			bazelrc.Line(config, bazelrc.RepoEnv(settings.ToolkitPath.Name, "/path/to/cuda")))
}

// explainPartial reports a prefix that has nvcc or cudart but no cuda.h. It returns nil for any other prefix.
func (f *Finder) explainPartial(step searchStep, prefix string) *diag.Diagnostic {
	here := []*place{f.place(prefix)}
	runtime, _ := f.findLibrary(catalog.Named(catalog.Runtime), here, nil, nil)
	nvcc := f.nvccIn(here)
	var has string
	lacks := []string{"no headers (cuda.h)"}
	switch {
	case runtime != nil:
		has = "CUDA's run-time libraries (" + path.Base(f.host.Resolve(runtime.path)) + ")"
		if nvcc == "" {
			lacks = slices.Insert(lacks, 0, "no nvcc")
		}
	case nvcc != "":
		has = "nvcc"
		lacks = append(lacks, "no cudart library")
	default:
		return nil
	}
	const format = "%s (from %s) has %s, but %s."
	return diag.New(diag.ToolkitIncomplete, format, prefix, step.source, has, strings.Join(lacks, " and ")).
		Looked("cuda.h", here[0].include).Because(f.describeOthers()...).
		WithFix("Install the development packages there " +
			"(conda: cuda-nvcc and cuda-cudart-dev; Debian: nvidia-cuda-toolkit), " +
			"or list the prefix that has the rest beside it in CUDA_TOOLKIT_PATH.")
}

// explainNoNvcc returns an error for every build, since clang too needs the ptxas and fatbinary that come with nvcc.
func (f *Finder) explainNoNvcc(toolkit *Toolkit, others []string) *diag.Diagnostic {
	const fix = "Install nvcc %s (conda: cuda-nvcc; apt: cuda-nvcc-%s), " +
		"then put it on PATH or add its prefix to CUDA_TOOLKIT_PATH."
	return diag.New(diag.NvccNotFound, "CUDA %s in %s (from %s) has no nvcc.", f.cuda, toolkit.Path, toolkit.ChosenBy).
		Looked("nvcc", append(f.prefixesOf(f.chosen.places, "bin"), "PATH and the standard places")).
		Because(others...).
		WithFix(fix, f.cuda, strings.ReplaceAll(f.cuda.String(), ".", "-"))
}

func explainBrokenNvcc(toolkit *Toolkit, nvcc string, probe versionProbe) *diag.Diagnostic {
	const fix = "Repair the toolkit in %s (from %s), or choose another with CUDA_TOOLKIT_PATH."
	return diag.New(diag.ProgramFailed, "`%s --version` failed: %v.", nvcc, probe.err).
		Because(host.Excerpt(probe.output)...).
		WithFix(fix, toolkit.Path, toolkit.ChosenBy).
		OnlyFor(compilers.Nvcc)
}

func explainOtherNvcc(toolkit *Toolkit, nvcc string, release version.V) *diag.Diagnostic {
	const format = "%s is from CUDA %s, but the cuda.h in %s (from %s) is from CUDA %s."
	const fix = "Install nvcc and the headers of one release (conda: pin cuda-version), or correct %s."
	source := toolkit.ChosenBy
	return diag.New(diag.MixedVersions, format, nvcc, release.First(2), toolkit.Path, source, toolkit.Version).
		WithFix(fix, source)
}

func explainOtherNvvm(toolkit *Toolkit, cicc string, release version.V) *diag.Diagnostic {
	const format = "%s, which is part of nvvm, is from CUDA %s, but %s is from CUDA %s."
	const fix = "Install the nvvm of nvcc's release (pip: nvidia-nvvm==%[1]s.*; conda: cuda-version=%[1]s)."
	return diag.New(diag.MixedVersions, format, cicc, release.First(2), toolkit.Nvcc.Path, toolkit.Version).
		WithFix(fix, toolkit.Version).OnlyFor(compilers.Nvcc)
}

func explainOtherVersion(row *catalog.Component, wanted settings.Value, dir string, stated version.V) *diag.Diagnostic {
	return diag.New(diag.VersionMismatch, "%s asks for a %s release that was not found.", wanted, row.Title).
		Because(fmt.Sprintf("%s holds %s %s.", dir, row.Title, stated)).
		WithFix("Set %s to %s, or install %s %s%s.", wanted.Source, stated, row.Title, wanted.Version, installHint(row))
}

// installHint completes a sentence that begins "Install it".
func installHint(row *catalog.Component) string {
	paths := row.HeaderOwner().PathSettings
	if len(paths) > 0 {
		return ", and set " + paths[0] + " to its prefix if that is not a standard place"
	}
	return " into the toolkit, or add its prefix to TF_CUDA_PATHS"
}

func (f *Finder) explainNoHeaders(row *catalog.Component, places []*place) *diag.Diagnostic {
	var dirs []string
	for _, p := range places {
		dirs = appendNew(dirs, p.include...)
	}
	for _, dir := range dirs {
		f.host.List(dir) // Watched, so that installing it is noticed.
	}
	const format = "%s was not found for CUDA %s in %s."
	problem := diag.New(diag.ComponentNotFound, format, row.Title, f.cuda, f.chosen.Path).Looked(row.Markers[0], dirs)
	if row.Form == catalog.Shared {
		lib, _ := f.findLibrary(row, places, f.cuda, nil)
		if lib != nil {
			return problem.Because(lib.path+" is there, without its headers.").
				WithFix("Install the development package of %s.", row.Title)
		}
	}
	return problem.WithFix("Install it%s.", installHint(row))
}

func (f *Finder) explainNoLibrary(
	row *catalog.Component, found *Component, places []*place, rejected []string,
) *diag.Diagnostic {
	file := cmp.Or(row.FixedName(f.host.OS), catalog.SharedName(f.host.OS, row.Stem(f.host.OS), "*"))
	name := diag.ComponentNotFound
	otherRelease := func(reason string) bool { return strings.Contains(reason, errOtherRelease.Error()) }
	if slices.ContainsFunc(rejected, otherRelease) {
		name = diag.MixedVersions
	} else if row.Name == catalog.Runtime {
		name = diag.ToolkitIncomplete
	}
	const format = "%s has headers (version %s) in %s, but no library to go with them."
	return diag.New(name, format, row.Title, cmp.Or(found.Version.String(), "unknown"), found.IncludeDir).
		Looked(file, f.libraryDirs(row, places)).
		Because(rejected...).
		WithFix("Install it%s.", installHint(row))
}
