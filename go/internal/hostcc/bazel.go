package hostcc

import (
	"path"
	"strings"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/settings"
)

// isCross reports whether a compiler is for another processor. Bazel configures a toolchain only for this one, so
// neither its variables nor its choice of linker are about such a compiler.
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
	c.LLVMCoverage = c.Kind == Clang && p.settings.Raw(settings.LLVMCoverage) == "1"
	for tool, variable := range settings.BazelTools {
		found := p.toolNamedBy(variable)
		if found != "" && !c.isFromNamedBinutils(c.Tools[tool]) {
			c.Tools[tool] = found
		}
	}
}

// toolNamedBy returns "" for a program that is not there, which Bazel passes over as well.
func (p *Prober) toolNamedBy(variable string) string {
	name := p.settings.Raw(variable)
	if p.host.OS.IsAbs(name) && p.host.IsFile(name) {
		return name
	}
	found := p.host.Programs(name, p.SearchDirs())
	if name != "" && len(found) > 0 {
		return found[0]
	}
	return ""
}

func (c *Compiler) isFromNamedBinutils(tool string) bool {
	return c.BinutilsDir != "" && path.Dir(tool) == c.BinutilsDir
}
