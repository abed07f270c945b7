package hostcc

import (
	"path"
	"strings"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// isCross reports whether a compiler is for another processor. Bazel configures only a native toolchain, so
// Bazel's variables and its choice of linker do not apply to a cross compiler.
func isCross(c *Compiler) bool {
	return strings.HasPrefix(c.Triple, "aarch64-") && host.CPU() != "aarch64"
}

// readBazelVariables applies what users set for Bazel's own C++ toolchain.
func (p *Prober) readBazelVariables(c *Compiler) {
	c.Options = map[string][]string{}
	for _, name := range settings.BazelFlagLists {
		if flags, ok := p.settings.FlagList(name); ok {
			c.Options[name] = flags
		}
	}
	c.LLVMCoverage = c.Kind == compilers.KindClang && p.settings.Raw(settings.LLVMCoverage) == "1"
	for tool, variable := range settings.BazelTools {
		found := p.programNamed(p.settings.Raw(variable)) // Bazel too passes over one that is not there.
		if found != "" && !c.isFromNamedBinutils(c.Tools[tool]) {
			c.Tools[tool] = found
		}
	}
}

func (c *Compiler) isFromNamedBinutils(tool string) bool {
	return c.BinutilsDir != "" && path.Dir(tool) == c.BinutilsDir
}
