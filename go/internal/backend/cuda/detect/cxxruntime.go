package detect

import (
	"slices"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/host"
)

// cxxRuntime lists the C++ runtime libraries, each before the one that it depends on.
var cxxRuntime = []string{"libstdc++.so.6", "libgcc_s.so.1"}

// newerCxxRuntime returns the C++ runtime libraries beside lib, if lib needs symbol versions that the system's copies
// lack. For example, conda builds NCCL against a newer libstdc++ than most distributions have.
func (f *Finder) newerCxxRuntime(lib *library) []Entry {
	var bundled []Entry
	dependants := []string{lib.path}
	for _, soname := range cxxRuntime {
		beside := f.join(f.host.OS.Parent(lib.path), soname)
		system := f.systemLibrary(soname)
		if system == "" || !f.host.IsFile(beside) || f.host.Resolve(beside) == f.host.Resolve(system) {
			continue
		}
		defined := f.symbolVersions(system).Defined
		isUndefined := func(name string) bool { return !slices.Contains(defined, name) }
		lacking := func(dependant string) bool {
			return slices.ContainsFunc(f.symbolVersions(dependant).Needed[soname], isUndefined)
		}
		if slices.ContainsFunc(dependants, lacking) {
			bundled = append(bundled, Entry{Name: soname, Path: f.host.Resolve(beside)})
			dependants = append(dependants, beside)
		}
	}
	return bundled
}

// systemLibrary returns the path of the system's library with a soname, or "".
func (f *Finder) systemLibrary(soname string) string {
	for _, dir := range f.appendExisting(nil, "/", "usr/lib/{triple} lib/{triple} usr/lib64 usr/lib") {
		file := f.join(dir, soname)
		if f.host.IsFile(file) {
			return file
		}
	}
	return ""
}

func (f *Finder) symbolVersions(name string) binfile.SymbolVersions {
	if _, ok := f.symbols[name]; !ok {
		f.symbols[name] = host.CachedFromFile(f.host, "symbol versions", name, binfile.ReadSymbolVersions)
	}
	return f.symbols[name]
}
