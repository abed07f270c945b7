package hostcc

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/settings"
)

const cxxRuntime = "libstdc++.so.6"

// privateRuntimeDir returns the directory of a compiler's own libstdc++ if that is newer than the system's, or "".
func (p *Prober) privateRuntimeDir(c *Compiler, includeDirs []string) string {
	usesSystemLibrary := slices.ContainsFunc(includeDirs, func(dir string) bool {
		return strings.HasPrefix(p.host.Resolve(dir), "/usr/include/c++/")
	})
	if usesSystemLibrary || c.Sysroot != "" || p.host.OS != host.Linux {
		return ""
	}
	output, _ := p.runner(c.Executable).Run("-print-file-name=libstdc++.so")
	named, _, _ := strings.Cut(output, "\n")
	if !path.IsAbs(named) {
		return ""
	}
	own := p.host.Resolve(named)
	dir := path.Dir(own)
	// A directory that also has a libc is unsafe on the search path: that libc may not suit the system's loader.
	if !p.host.IsFile(dir+"/"+cxxRuntime) || p.host.Exists(dir+"/libc.so.6") {
		return ""
	}
	ofSystem := p.definedVersions(p.firstFile(cxxRuntime, systemLibraryDirs()))
	if slices.ContainsFunc(p.definedVersions(own), func(name string) bool { return !slices.Contains(ofSystem, name) }) {
		return dir
	}
	return ""
}

// firstFile returns the path of a file in the first directory that has it, or "".
func (p *Prober) firstFile(name string, dirs []string) string {
	for _, dir := range dirs {
		if p.host.IsFile(dir + "/" + name) {
			return dir + "/" + name
		}
	}
	return ""
}

func systemLibraryDirs() []string {
	return []string{"/usr/lib/" + host.CPU() + "-linux-gnu", "/usr/lib64", "/usr/lib"}
}

func (p *Prober) definedVersions(library string) []string {
	file, err := p.host.Open(library)
	if err != nil {
		return nil
	}
	defer file.Close()
	return binfile.ReadSymbolVersions(file).Defined
}

// LibraryProblem returns why a clang cannot compile CUDA with its default C++ library, or nil.
func (p *Prober) LibraryProblem(c *Compiler) *diag.Diagnostic {
	info, _, _ := p.describe(c.Executable)
	runner := p.runner(c.Executable, c.Options[settings.CxxOptions]...)
	return cmp.Or(
		runner.CheckCxxHeaders(c.Title(), info), runner.CheckLibstdcxx(c.Title(), c.Version, info.GCCRelease()))
}
