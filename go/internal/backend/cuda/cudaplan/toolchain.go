package cudaplan

// This file has the description of our C++ toolchains, and the reasons why one cannot build.

import (
	"cmp"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/digest"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/repo/starlark"
)

// OffMessage explains a CUDA build in a repository that was fetched without CUDA.
var OffMessage = diag.New(diag.CudaOff,
	"This is a CUDA build, but TF_NEED_CUDA is not 1, so no toolkit was looked for.").
	WithFix("Set enabled = True where you configure CUDA, or add this line to .bazelrc "+
		"(and the same for each other config that builds CUDA):\n%s", bazelrc.Indent(bazelrc.FetchCuda)).Error()

var noCompilerInInspectedTree = diag.New(diag.CompilerNotFound,
	"This configuration was made from a tree that was only inspected, so it has no host compiler.").
	WithFix("Make it on the machine that builds, without --root.").Error()

// cudaFeatures are the toolchain's features that users switch on, and the flags that cudacc gets for them.
var cudaFeatures = starlark.Dict{
	"cuda_device_debug":      []string{"--device-debug"},
	"cuda_device_lto":        []string{"--dlink-time-opt"},
	"cuda_line_info":         []string{"--generate-line-info"},
	"cuda_relaxed_constexpr": []string{"--expt-relaxed-constexpr"},
}

func (p *planner) hostCompilerOf(deviceCompiler string) *hostcc.Compiler {
	device := p.Compilers[deviceCompiler]
	if device != nil {
		return device.HostCompiler
	}
	return nil
}

// buildProblem says why a build with one device compiler cannot work.
func (p *planner) buildProblem(deviceCompiler string) string {
	switch problems := p.Blocking(deviceCompiler); {
	case p.off:
		return OffMessage
	case p.failure != "":
		return p.failure
	case len(problems) > 0:
		return problems.String()
	case p.hostCompilerOf(deviceCompiler) == nil:
		return noCompilerInInspectedTree
	}
	return ""
}

// crossBuildProblem says why a build for Arm cannot work.
func (p *planner) crossBuildProblem() string {
	switch {
	case p.Cross == nil || p.hostCompilerOf(compilers.Nvcc) == nil:
		return cmp.Or(p.buildProblem(compilers.Nvcc), "No toolchain for Arm is configured. Set CUDA_CROSS_TARGET.")
	case p.Cross.HostCompiler == nil || len(p.Cross.Diagnostics.Errors(compilers.Nvcc)) > 0:
		return cmp.Or(p.Cross.Diagnostics.Errors(compilers.Nvcc).String(), "There is no compiler for Arm.")
	}
	return ""
}

// toolchains describes our C++ toolchains: one for each device compiler, and one for cross builds.
func (p *planner) toolchains() starlark.Dict {
	all := starlark.Dict{}
	for _, name := range compilers.DeviceCompilers {
		toolchain := p.toolchain(p.OS, p.CPU, p.hostCompilerOf(name), p.buildProblem(name))
		if p.hostCompilerOf(name) != nil && p.Compilers[name].LibraryProblem != nil {
			toolchain["library_problem"] = p.Compilers[name].LibraryProblem.Error()
		}
		all[name] = toolchain
	}
	var cross *hostcc.Compiler
	if p.Cross != nil {
		cross = p.Cross.HostCompiler
	}
	all[crossRoot] = p.toolchain(host.Linux, "aarch64", cross, p.crossBuildProblem())
	return all
}

func (p *planner) toolchain(system host.OS, cpu string, c *hostcc.Compiler, problem string) starlark.Dict {
	toolchain := cctoolchain.Toolchain(system, cpu, c, cudaFeatures, problem)
	if problem == "" {
		// On a kernel's command line, this digest makes the compile depend on the toolkit's configuration.
		// clang needs no digest: the toolchain's cudacc.json identifies it, and is an input of every compile.
		toolchain["key"] = digest.Short(p.Files[config.ToolkitFile] + p.Files[config.KernelsFile])
	}
	return toolchain
}

// cxxRuntimeDirs maps each compiler of this machine to the directory of its C++ library, if that library is newer
// than the system's. Programs need that directory when a kept C++ toolchain uses the compiler.
func (p *planner) cxxRuntimeDirs() starlark.Dict {
	dirs := starlark.Dict{}
	for _, name := range compilers.DeviceCompilers {
		compiler := p.hostCompilerOf(name)
		if compiler != nil && compiler.RuntimeDir != "" {
			dirs[compiler.Path], dirs[compiler.Executable] = compiler.RuntimeDir, compiler.RuntimeDir
		}
	}
	return dirs
}
