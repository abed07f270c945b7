package cudaplan

// This file has the names and links of the libraries' files.

import (
	"path"
	"slices"

	"cuda_configure/go/internal/backend/cuda/detect"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/catalog"
)

// libraryName returns the name of a row's library in the lib directory.
func (p *planner) libraryName(row *catalog.Component, found *detect.Component) string {
	switch {
	case row.FixedName(p.OS) != "":
		return row.FixedName(p.OS)
	case found == nil || found.Soname == "" || row.Form == catalog.Driver || p.OS == host.Windows:
		return catalog.SharedName(p.OS, row.Stem(p.OS), "")
	}
	return found.Soname
}

// runtimeFile returns the path, within //cuda, of a library that programs load at run time.
func (p *planner) runtimeFile(row *catalog.Component, root, name string) string {
	if p.OS == host.Windows {
		return "cuda/dll/" + row.Name + "/" + name
	}
	return libraryDir(row, root) + name
}

// libraryDir returns the directory, within //cuda, of a row's libraries. The forward-compatibility driver is kept out
// of lib, so that a search of lib does not find it by accident.
func libraryDir(row *catalog.Component, root string) string {
	if row.Form == catalog.CarriedDriver {
		return root + "/compat/"
	}
	return root + "/lib/"
}

// planLibraries fills the lib directory of a root, which is "cuda" or crossRoot.
func (p *planner) planLibraries(components map[string]*detect.Component, root string) {
	if p.hasNoToolkit() {
		for _, row := range catalog.WithLibraryKey {
			p.link("cuda/"+libraryDir(row, root)+p.libraryName(row, nil), "")
		}
	}
	for name, found := range components {
		row := catalog.Named(name)
		if found.Library == "" {
			continue
		}
		lib := "cuda/" + libraryDir(row, root)
		p.link(lib+p.libraryName(row, found), found.Library)
		for _, archive := range found.Archives {
			p.link(lib+path.Base(archive), archive)
		}
		switch {
		case p.OS == host.Windows:
			if found.DLL != "" {
				p.link("cuda/"+path.Dir(p.runtimeFile(row, root, found.Soname)), p.OS.Parent(found.DLL))
			}
		case row.Form == catalog.Driver:
			p.link(lib+"stubs/"+found.Soname, found.Library)
		default:
			for _, plugin := range slices.Concat(found.Plugins, found.Bundled) {
				p.link(lib+plugin.Name, plugin.Path)
			}
		}
	}
}

// planLinkerNames adds the unversioned name of each shared library, which -lNAME and CMake look for.
func (p *planner) planLinkerNames() {
	if p.OS == host.Windows {
		return
	}
	for name, found := range p.Components {
		row := catalog.Named(name)
		if found.Library != "" && row.FixedName(p.OS) == "" {
			p.link("cuda/"+libraryDir(row, "cuda")+catalog.SharedName(p.OS, row.Stem(p.OS), ""), found.Library)
		}
	}
}
