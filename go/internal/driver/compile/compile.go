// Package compile compiles one source. It chooses among nvcc, clang and the host compiler, and does the work that is
// the same for all of them.
package compile

import (
	"os"
	"slices"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/clang"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/nvcc"
	"cuda_configure/go/internal/driver/ptxas"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// Kernels returns the jobs that compile a CUDA source.
func Kernels(tools *config.Toolchain, c *request.Compile) ([]*run.Job, error) {
	if err := tools.DeviceProblem(); err != nil {
		return nil, err
	}
	// Bazel's module maps lack the headers that nvcc and clang include implicitly.
	c.Take(argv.Option.ChecksLayering)
	DropDefaultStandard(c.Request)
	if err := refuseOtherRepositories(tools, c); err != nil {
		return nil, err
	}
	UseWholeToolkit(tools, c)
	withDeviceCompiler := nvcc.Compile
	if tools.UsesClang() {
		withDeviceCompiler = clang.Compile
	}
	jobs, err := withDeviceCompiler(tools, c)
	if err != nil {
		return nil, err
	}
	if !tools.IsMSVC() {
		jobs[0].Filters = append(jobs[0].Filters, run.WithoutRepeats)
	}
	jobs[0].Filters = append(jobs[0].Filters, ptxas.Readable)
	jobs[0].Investigate = ptxas.Failure{Job: jobs[0], UsesClang: tools.UsesClang()}.Investigate
	return jobs, nil
}

// Host returns the job that gives flags to the host compiler.
func Host(tools *config.Toolchain, flags []argv.Option, output string) *run.Job {
	job := run.NewJob(tools.HostCompiler.Path, output)
	if tools.IsMSVC() {
		job.AddForCl(argv.Flatten(flags))
	} else {
		job.AddForGcc(argv.Flatten(flags))
	}
	return job
}

// WithoutKernels completes the one job of a command that has no device code.
func WithoutKernels(job *run.Job, r *request.Request) []*run.Job {
	if r.OnlyChecksSyntax() {
		job.Then(func() error { return run.CreateIfMissing(r.Output) })
	}
	return []*run.Job{job}
}

// ListHeaders prints a make rule with the headers that a source's host code includes, even those that are missing.
func ListHeaders(tools *config.Toolchain, r *request.Request, source string) (int, error) {
	r.Take(func(option argv.Option) bool {
		return option.IsInput() || option.Is("-c", "-o", "-x") || option.AsksForDependencies()
	})
	language := []string{"-x", "c++", "-D__CUDACC__"}
	if argv.IsCOrAssembly(source) {
		language = nil
	}
	args := slices.Concat(argv.Flatten(r.HostFlags), tools.IncludeFlags(), language)
	return process.Exec(tools.HostCompiler.Path, append(args, "-w", "-M", "-MG", source))
}

// DropDefaultStandard removes the -std that the C++ toolchain passes by default, which CUDACC_DEFAULT_STD names. The
// device compiler then uses its own default. Thrust and SYCL need C++17, and Bazel's default is older.
func DropDefaultStandard(r *request.Request) {
	standard := os.Getenv("CUDACC_DEFAULT_STD")
	i := slices.IndexFunc(r.HostFlags, argv.Named("-std="+standard, "-std:"+standard))
	if i >= 0 {
		r.HostFlags = slices.Delete(r.HostFlags, i, i+1)
	}
}
