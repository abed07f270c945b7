// This file handles a clang that compiles CUDA while another compiler, usually gcc, compiles the rest.

package clang

import (
	"debug/elf"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/probe"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// matchHostCompiler removes from a request the host compiler's flags that clang cannot use. It returns flags that give
// clang the host compiler's target and C++ library, since the objects of both go into one program.
func matchHostCompiler(job *run.Job, tools *config.Toolchain, c *request.Compile) ([]string, error) {
	// The host compiler is asked for every source: its answer may hold paths of the sandbox, so it cannot be cached.
	host := probe.Compiler{Path: tools.HostCompiler.Path, Flags: c.HostFlags}
	flags, err := host.FlagsToFollow(tools.HostCompiler.Triple)
	if err != nil {
		return nil, err
	}
	flags = append(flags, "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument")
	c.Take(argv.Option.SelectsHeaders)
	c.Take(argv.Option.IsGccOnly)
	if tools.HostCompiler.Kind == compilers.KindGCC {
		err = matchGcc(job, c)
	}
	return flags, err
}

// matchGcc refuses the flags that clang would ignore, and those whose objects gcc could not link.
func matchGcc(job *run.Job, c *request.Compile) error {
	if option, ok := argv.IgnoredByClang(c.HostFlags); ok {
		return request.Refuse(option.String(), "clang compiles %s, and ignores it.", c.Source).
			WithFix("Remove it from this target, and move the code that needs it to a cc_library.")
	}
	if i := slices.IndexFunc(c.HostFlags, argv.Option.MeasuresCoverage); i >= 0 {
		const reason = "clang compiles %s, and gcc cannot link its counters."
		return request.Refuse(c.HostFlags[i].String(), reason, c.Source).
			WithFix("Measure coverage with %s, or with a C++ toolchain of clang.", bazelrc.WithNvcc)
	}
	c.Take(argv.Option.IsCoverage) // Only the flags for profile-guided optimisation are left.
	if c.Has("-fopenmp") && c.MakesObject() {
		job.Then(func() error { return refuseOpenMP(c.Output, c.Source) })
	}
	return nil
}

// refuseOpenMP fails if an object calls clang's OpenMP runtime. -fopenmp alone is harmless, and is often in --copt.
func refuseOpenMP(object, source string) error {
	file, err := elf.Open(object)
	if err != nil {
		return err
	}
	defer file.Close()
	symbols, err := file.Symbols()
	isOfLibomp := func(symbol elf.Symbol) bool { return strings.HasPrefix(symbol.Name, "__kmpc_") }
	if !slices.ContainsFunc(symbols, isOfLibomp) {
		return err
	}
	return request.Refuse("-fopenmp", "clang compiles %s for its runtime libomp, and gcc links libgomp.", source).
		WithFix("Build with %s or a C++ toolchain of clang, or move the parallel code to a cc_library. "+
			"If you link libomp yourself, write -fopenmp=libomp in copts.", bazelrc.WithNvcc)
}
