package hostcc

import (
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// setIncludeDirs records each directory that a compile may read headers from without declaring them.
// defaults are the directories that the compiler searches without flags.
func (p *Prober) setIncludeDirs(c *Compiler, defaults []string) {
	dirs := slices.Concat(defaults, p.dirsOfOptions(c))
	for _, dir := range defaults {
		// clang's sanitizers read lists from beside its own headers, and report them as dependencies.
		share := path.Dir(dir) + "/share"
		if c.Kind == compilers.KindClang && strings.Contains(dir, "/clang/") && p.host.IsDir(share) {
			dirs = append(dirs, share)
		}
	}
	for _, dir := range dirs {
		resolved := p.host.Resolve(dir)
		c.IncludeDirs = appendNew(appendNew(c.IncludeDirs, path.Clean(dir)), resolved)
		if c.Kind == compilers.KindClang {
			c.ModuleDirs = appendNew(c.ModuleDirs, resolved)
		}
	}
}

// dirsOfOptions returns the directories that are searched with BAZEL_CXXOPTS, BAZEL_CONLYOPTS or -stdlib=libc++.
func (p *Prober) dirsOfOptions(c *Compiler) []string {
	var dirs []string
	for _, language := range [][2]string{{"c++", settings.CxxOptions}, {"c", settings.COptions}} {
		flags := c.Options[language[1]]
		if len(flags) > 0 {
			dirs = append(dirs, p.searchedWith(c, language[0], flags...)...)
		}
	}
	// Starting clang is expensive, so it is asked only if it has a libc++ of its own.
	if c.Kind == compilers.KindClang && p.host.IsDir(path.Join(p.host.Resolve(c.Executable), "../../include/c++/v1")) {
		dirs = append(dirs, p.searchedWith(c, "c++", "-stdlib=libc++")...)
	}
	return dirs
}

// searchedWith returns the include search path under some flags. Bad flags give none, and fail the first compile.
func (p *Prober) searchedWith(c *Compiler, language string, flags ...string) []string {
	if c.Kind == compilers.KindGCC {
		flags = append(slices.Clone(flags), gccOnlyFlag)
	}
	dirs, _, _ := p.runner(c.Executable, flags...).IncludeDirs(language)
	return slices.DeleteFunc(dirs, func(dir string) bool { return !path.IsAbs(dir) })
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
