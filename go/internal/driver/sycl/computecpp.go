package sycl

import (
	"slices"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// compileWithComputeCpp returns two jobs. compute++ writes an integration header with the kernels. The host compiler
// then compiles that header, with the source included before it.
func compileWithComputeCpp(tools *config.Toolchain, c *request.Compile) []*run.Job {
	defines := []string{"-DEIGEN_USE_SYCL=1", "-DTENSORFLOW_USE_SYCL", "-DEIGEN_HAS_C99_MATH"}

	device := run.NewJob(tools.Sycl.Compiler, c.Output)
	integration := device.Scratch + "/kernels.sycl"
	device.Add("-sycl", "-emit-llvm", "-sycl-compress-name", "-no-serial-memop", "-isystem", tools.Sycl.IncludeDir)
	if len(tools.Sycl.Targets) > 0 {
		device.Add("-sycl-target", tools.Sycl.Targets[0])
	}
	if argv.LastStandard(c.HostFlags) == "" {
		device.Add("-std=c++11")
	}
	flags := c.Select(func(option argv.Option) bool { return !option.IsSanitizer() && !option.ChoosesProcessor() })
	device.Add(append(argv.Flatten(flags), defines...)...)
	device.Add("-c", c.Source, "-o", integration)

	host := run.NewJob(tools.HostCompiler.Path, c.Output)
	host.AddForGcc(slices.Concat(argv.Flatten(c.HostFlags), defines, []string{"-include", c.Source, "-x", "c++"}))
	if tools.HostCompiler.Kind == compilers.KindGCC {
		host.Add(argv.KeepLinksInHeaderPaths)
	}
	addFiles(host, tools, c, integration)
	return []*run.Job{device, host}
}
