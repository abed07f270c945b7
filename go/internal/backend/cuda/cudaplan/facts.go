package cudaplan

// This file has the private data from which our macros declare the repository's targets.

import (
	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/catalog"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/repo/starlark"
)

// facts returns TOOLKIT, the data from which the macros of cuda/private/packages declare the repository's targets.
// Unlike the template keys, these fields are private, and may change in any release.
func (p *planner) facts() starlark.Struct {
	var crossConstraints []string
	if p.Cross != nil {
		crossConstraints = cctoolchain.Constraints(host.Linux, "aarch64")
	}
	return starlark.Struct{
		"is_configured": !p.off,
		"is_expected":   p.isExpected(),
		"is_pinned":     p.IsPinned,
		"release":       p.Version.String(),

		// Messages.
		"bazelrc_lines": bazelrc.Indent(bazelrc.CudaConfig(p.NameForUsers)...),
		"failure":       p.failure,
		"off_message":   OffMessage,

		// Compilers.
		"architectures":     capability.Names(p.Capabilities),
		"arch_copts":        perStep(p.archFlags, compilers.Nvcc, compilers.Clang),
		"constraints":       cctoolchain.Constraints(p.OS, p.CPU),
		"cross_constraints": crossConstraints,
		"cxx_runtime_dirs":  p.cxxRuntimeDirs(),
		"declared_files":    perStep(p.declaredFiles, compilers.Nvcc, compilers.Clang, deviceLink),
		"default_compiler":  p.DefaultCompiler,
		"device_runtime":    p.deviceRuntime(),
		"toolchains":        p.toolchains(),

		// Libraries and headers.
		"cccl_files":          p.headerFiles(catalog.CCCL, declaredRoot+"/include"),
		"cccl_problem":        p.problem(catalog.Named(catalog.CCCL)),
		"components":          p.componentTargets(),
		"cub":                 p.cubLabel(),
		"exported_files":      p.exportedFiles(),
		"file_groups":         p.fileGroups(false),
		"installed_headers":   p.installedHeaders(),
		"installed_libraries": p.installedLibraries(),
		"library_majors":      p.libraryMajors(),
		"wheel_dirs":          p.wheelDirs(),

		// Debuggers.
		"debugger_downloads": p.debuggerDownloads(),
		"debugger_prefixes":  p.debuggerPrefixes(),
	}
}

// perStep returns a dictionary with a value for each step: a compile with nvcc or clang, or the device link.
func perStep[V any](value func(step string) V, steps ...string) starlark.Dict {
	values := starlark.Dict{}
	for _, step := range steps {
		values[step] = value(step)
	}
	return values
}

// isExpected is false with CUDA off, or if no toolkit is installed and no setting names one.
func (p *planner) isExpected() bool { return !p.off && !p.IsAbsent }

func (p *planner) cubLabel() string {
	if p.Version != nil && !p.Version.AtLeast(11) {
		return "@cub_archive//:cub"
	}
	return ":cuda_headers"
}
