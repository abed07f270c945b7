package clang

import (
	"fmt"
	"os"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/probe"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/hostcc/report"
)

// followHostCompiler fits a request that has the flags of another compiler to a borrowed clang. The flags that it
// returns give clang that compiler's target and C++ library, since the objects of both go into one program.
func followHostCompiler(tools *config.Toolchain, c *request.Compile) ([]string, error) {
	host := probe.Compiler{Path: tools.HostCompiler.Path}
	for _, option := range c.HostFlags {
		if option.DescribesTarget() {
			host.Flags = append(host.Flags, option)
		}
	}
	// Asked for each source: the answer may name the sandbox or the output base, so it must not reach a cache.
	dirs, err := host.CxxLibraryDirs()
	if err != nil {
		return nil, err
	}
	flags := []string{
		"--target=" + tools.HostCompiler.Triple,
		"-Wno-unknown-warning-option",
		"-Wno-ignored-optimization-argument",
	}
	for _, dir := range dirs {
		flags = append(flags, "-stdlib++-isystem", dir)
	}
	c.Take(argv.Option.SelectsHeaders)
	c.Take(argv.Option.IsGccOnly)
	if tools.HostCompiler.Kind == report.GCC && len(c.Take(argv.Option.IsCoverage)) > 0 {
		fmt.Fprintf(os.Stderr, "cudacc: warning: %s has no coverage or profile: clang compiles it, and gcc links it.\n",
			c.Source)
	}
	return flags, nil
}
