package hostcc

import (
	"os"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/settings"
)

// setIncludeDirs records each directory that a compile may read headers from without declaring them.
// It is given those that the compiler searches by default.
func (p *Prober) setIncludeDirs(c *Compiler, usual []string) {
	dirs := slices.Concat(usual, p.dirsOfOptions(c))
	for _, dir := range usual {
		// clang's sanitizers read lists from beside its own headers, and report them as dependencies.
		share := path.Dir(dir) + "/share"
		if c.Kind == Clang && strings.Contains(dir, "/clang/") && p.host.IsDir(share) {
			dirs = append(dirs, share)
		}
	}
	for _, dir := range dirs {
		resolved := p.host.Resolve(dir)
		c.IncludeDirs = appendNew(appendNew(c.IncludeDirs, path.Clean(dir)), resolved)
		if c.Kind == Clang {
			c.ModuleDirs = appendNew(c.ModuleDirs, resolved)
		}
	}
}

// dirsOfOptions returns the directories that are searched under Bazel's variables, or under -stdlib=libc++.
func (p *Prober) dirsOfOptions(c *Compiler) []string {
	var dirs []string
	for _, language := range [][2]string{{"c++", settings.CxxOptions}, {"c", settings.COptions}} {
		flags := c.Options[language[1]]
		if len(flags) > 0 {
			dirs = append(dirs, p.searchedWith(c, language[0], flags...)...)
		}
	}
	// Starting clang is expensive, so it is asked only if it has a libc++ of its own.
	if c.Kind == Clang && p.host.IsDir(path.Join(p.host.Resolve(c.Executable), "../../include/c++/v1")) {
		dirs = append(dirs, p.searchedWith(c, "c++", "-stdlib=libc++")...)
	}
	return dirs
}

// searchedWith returns nothing for flags that the compiler refuses. The first compile reports those.
func (p *Prober) searchedWith(c *Compiler, language string, flags ...string) []string {
	args := slices.Concat(flags, []string{"-E", "-v", "-x", language, os.DevNull})
	if c.Kind == GCC {
		args = append(args, "-fno-canonical-system-headers")
	}
	output, _ := p.ask(c.Executable, p.withSysroot(args...)...)
	return slices.DeleteFunc(compilers.ParseInfo(output).IncludeDirs, func(dir string) bool { return !path.IsAbs(dir) })
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
