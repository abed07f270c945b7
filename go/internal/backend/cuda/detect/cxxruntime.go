package detect

import (
	"slices"

	"cuda_configure/go/internal/base/binfile"
)

// cxxRuntime is in the order in which one needs the next.
var cxxRuntime = []string{"libstdc++.so.6", "libgcc_s.so.1"}

// newerCxxRuntime returns the C++ run-time libraries beside a library that it needs in place of the
// system's. conda builds NCCL against a libstdc++ that is newer than most distributions'.
func (f *Finder) newerCxxRuntime(of *library) []Entry {
	var bundled []Entry
	dependants := []string{of.path}
	for _, soname := range cxxRuntime {
		beside, system := f.join(f.host.OS.Parent(of.path), soname), ""
		for _, dir := range slices.Backward(f.appendExisting(nil, "/", "usr/lib/{triple} lib/{triple} usr/lib64 usr/lib")) {
			if file := f.join(dir, soname); f.host.IsFile(file) {
				system = file
			}
		}
		if system == "" || !f.host.IsFile(beside) || f.host.Resolve(beside) == f.host.Resolve(system) {
			continue
		}
		defined := f.symbolVersions(system).Defined
		lacking := func(dependant string) bool {
			return slices.ContainsFunc(f.symbolVersions(dependant).Needed[soname], func(name string) bool { return !slices.Contains(defined, name) })
		}
		if slices.ContainsFunc(dependants, lacking) {
			bundled, dependants = append(bundled, Entry{Name: soname, Path: f.host.Resolve(beside)}), append(dependants, beside)
		}
	}
	return bundled
}

func (f *Finder) symbolVersions(name string) binfile.SymbolVersions {
	if _, read := f.symbols[name]; !read {
		if file, err := f.host.Open(name); err == nil {
			f.symbols[name] = binfile.ReadSymbolVersions(file)
			file.Close()
		}
	}
	return f.symbols[name]
}
