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
	// Asked for each source: the answer may name the sandbox or the output base, so it must not reach a cache.
	host := probe.Compiler{Path: tools.HostCompiler.Path, Flags: c.HostFlags}
	flags, err := host.FlagsToFollow(tools.HostCompiler.Triple)
	if err != nil {
		return nil, err
	}
	flags = append(flags, "-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument")
	c.Take(argv.Option.SelectsHeaders)
	c.Take(argv.Option.IsGccOnly)
	losesCoverage := tools.HostCompiler.Kind == report.GCC && len(c.Take(argv.Option.IsCoverage)) > 0
	if losesCoverage && c.Piece == "" {
		fmt.Fprintf(os.Stderr, "cudacc: warning: %s has no coverage or profile: clang compiles it, and gcc links it.\n",
			c.Source)
	}
	return flags, nil
}
