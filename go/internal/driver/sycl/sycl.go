// Package sycl builds the commands of a SYCL toolchain: DPC++ or ComputeCpp for sources that use SYCL, and the host
// compiler for all others.
package sycl

import (
	"os/exec"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// Jobs returns the jobs of any compile or link under a SYCL toolchain.
func Jobs(tools *config.Toolchain, r *request.Request) ([]*run.Job, error) {
	dropUnknownFlags(tools, r)
	usesSycl := hasKernels(tools, r)
	if usesSycl {
		r.Take(argv.Option.ChecksLayering)
		compile.DropDefaultStandard(r)
	}
	if r.OnlyChecksSyntax() || !usesSycl {
		return compile.WithoutKernels(plainJob(tools, r), r), nil
	}
	c, err := request.CompileFromCommandLine(r, false)
	if err != nil {
		return nil, err
	}
	return compileKernels(tools, c), nil
}

// dropUnknownFlags removes the flags of TensorFlow's --config=sycl_asan that gcc lacks.
func dropUnknownFlags(tools *config.Toolchain, r *request.Request) {
	if tools.HostCompiler.Kind == compilers.KindGCC {
		r.Take(func(option argv.Option) bool {
			return option.Begins("-fsanitize-coverage=") && !strings.Contains(option.Name, "trace")
		})
	}
}

// hasKernels reports whether a command compiles a source that includes SYCL's header. Other sources skip the slow
// device pass.
func hasKernels(tools *config.Toolchain, r *request.Request) bool {
	if !r.Compiles || len(r.Inputs) != 1 || argv.IsCOrAssembly(r.Inputs[0]) {
		return false
	}
	if r.Language == argv.SYCL {
		return true
	}
	isMarker := func(option argv.Option) bool {
		return option.Is("-D") && strings.HasPrefix(option.Value, config.SyclMacro)
	}
	if !slices.ContainsFunc(r.HostFlags, isMarker) {
		return false
	}
	flags := r.Select(func(option argv.Option) bool { return !option.Is("-c", "-o") && !option.AsksForDependencies() })
	stubs := path.Join(tools.ToolkitDir(), config.SyclStubDir)
	args := append([]string{"-M", "-MG", "-w", "-I", stubs}, argv.Flatten(flags)...)
	rule, err := exec.Command(tools.HostCompiler.Path, args...).Output()
	if err != nil {
		return true // The source may need the real header's macros, so the SYCL compiler gets it.
	}
	return strings.Contains(string(rule), "sycl.hpp") || strings.Contains(string(rule), includeDir(tools)+"/")
}

func includeDir(tools *config.Toolchain) string { return path.Join(tools.Repository, "sycl/include") }

// plainJob returns the job of a link, or of a compile without kernels.
func plainJob(tools *config.Toolchain, r *request.Request) *run.Job {
	program, args := tools.HostCompiler.Path, argv.Flatten(r.HostFlags)
	isRuntime := func(input string) bool { return path.Base(input) == "libsycl.so" }
	switch {
	case r.Compiles && len(r.Inputs) == 1 && argv.IsCOrAssembly(r.Inputs[0]):
		program = tools.Sycl.CCompiler
	case !r.Compiles && tools.DeviceCompiler == config.DPCpp && slices.ContainsFunc(r.Inputs, isRuntime):
		program = tools.Sycl.Compiler
		args = append(ownFlags(tools), hostFlags(r)...)
	}
	job := run.NewJob(program, r.Output)
	job.AddForGcc(args)
	return job
}

// compileKernels returns the jobs that compile one source with kernels.
func compileKernels(tools *config.Toolchain, c *request.Compile) []*run.Job {
	c.Take(argv.Option.IsGccOnly)
	if tools.DeviceCompiler == config.ComputeCpp {
		return compileWithComputeCpp(tools, c)
	}
	// DPC++ finds its own headers. The sandbox's copies would lack their undeclared neighbours.
	c.Take(func(option argv.Option) bool {
		return option.IsIncludeDir() && strings.HasPrefix(option.Value, includeDir(tools))
	})
	job := run.NewJob(tools.Sycl.Compiler, c.Output)
	job.Add(ownFlags(tools)...)
	job.AddForGcc(hostFlags(c.Request))
	addFiles(job, tools, c, c.Source)
	return []*run.Job{job}
}

func ownFlags(tools *config.Toolchain) []string {
	// icpx would otherwise relax floating point, which no other compiler of the build does.
	flags := []string{"-fsycl", "-fp-model=precise", "-Wno-deprecated", "-Wno-unused-command-line-argument"}
	if len(tools.Sycl.Targets) > 0 {
		flags = append(flags, "-fsycl-targets="+strings.Join(tools.Sycl.Targets, ","))
	}
	return flags
}

// hostFlags returns the request's flags, with sanitizers and coverage limited to host code.
func hostFlags(r *request.Request) []string {
	var flags []string
	for _, option := range r.HostFlags {
		if option.IsSanitizer() || option.IsCoverage() {
			flags = append(flags, "-Xarch_host")
		}
		flags = append(flags, option.Words...)
	}
	return flags
}

func addFiles(job *run.Job, tools *config.Toolchain, c *request.Compile, source string) {
	if c.DependencyFlag != "" {
		job.Add(c.DependencyFlag, "-MF", job.Scratch+"/host.d")
		job.MergeDependencies("host.d", c.Dependencies, tools.ToolkitDir())
	}
	job.Add("-c", source, "-o", c.Output)
}
