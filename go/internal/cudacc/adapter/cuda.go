// This file is the adapter's work under a CUDA toolchain.

package adapter

import (
	"slices"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/link"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// parseCuda reads a CUDA source's command line twice. Plain C++ must not depend on the toolkit, so the options of the
// toolkit's nvcc are loaded only after a first reading has found a CUDA source.
func parseCuda(tools *config.Toolchain, args []string, load loader) (*request.Request, error) {
	first, err := parseIn(argv.DialectOf(tools.IsMSVC()), tools, args)
	if err == nil && (first.IsCudaCommand() || !first.Compiles) {
		err = load(first)
	}
	if err != nil || !first.IsCudaCommand() {
		return first, err
	}
	r, err := parseIn(tools.KernelDialect(), tools, args)
	if err != nil {
		return nil, err
	}
	r.Archs.FromBuildFlag, r.ExtraDependencies = first.Archs.FromBuildFlag, first.ExtraDependencies
	return r, nil
}

func parseIn(dialect argv.Dialect, tools *config.Toolchain, args []string) (*request.Request, error) {
	r, err := request.Parse(dialect, args)
	if err != nil {
		return nil, err
	}
	// cl.exe cannot read every response file that Bazel writes.
	r.Rewritten = r.Rewritten || tools.IsMSVC() && len(r.ResponseFiles) > 0
	if !r.HasKernels() {
		return passOffloadFlagsToHost(r, tools.HostCompiler.Kind == compilers.KindClang)
	}
	r.TensorFlowDefaults = r.TensorFlowDefaults || slices.ContainsFunc(r.Options, argv.Option.IsTensorFlowCudaFlag)
	return r, nil
}

func cudaJobs(tools *config.Toolchain, r *request.Request) ([]*run.Job, error) {
	switch {
	case r.HasKernels():
		c, err := request.CompileFromCommandLine(r, tools.IsMSVC())
		if err != nil {
			return nil, err
		}
		return compile.Kernels(tools, c)
	case !r.Compiles && !tools.IsMSVC():
		return link.Host(tools, r)
	case r.Rewritten || r.OnlyChecksSyntax():
		flags := slices.Concat(argv.SplitGcc(languageFlags(tools, r)...), r.HostFlags)
		return compile.WithoutKernels(compile.Host(tools, flags, r.Output), r), nil
	}
	return nil, nil
}

// languageFlags returns "-x c" for a C source, which a compiler such as g++ would otherwise compile as C++.
func languageFlags(tools *config.Toolchain, r *request.Request) []string {
	source, _ := r.Source()
	if tools.IsMSVC() || !argv.IsC(source) || r.Has("-x") {
		return nil
	}
	return []string{"-x", "c"}
}
