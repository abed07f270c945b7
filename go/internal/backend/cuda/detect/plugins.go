package detect

// This file finds the libraries that a component loads at run time with dlopen.

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/catalog"
)

// findPlugins returns the libraries in lib's directory that lib loads, each under the name by which it is loaded.
func (f *Finder) findPlugins(row *catalog.Component, lib *library) []*library {
	var candidates, found []*library
	for _, stem := range row.Plugins {
		if lib.dll != "" {
			candidates = append(candidates, f.dllPlugins(stem, lib)...)
		} else {
			candidates = append(candidates, f.sharedPlugins(row, stem, lib)...)
		}
	}
	for _, plugin := range append(candidates, f.findModules(row, lib)...) {
		plugin.path = f.host.Resolve(plugin.path)
		isSame := func(other *library) bool { return other.soname == plugin.soname }
		if !slices.ContainsFunc(found, isSame) {
			found = append(found, plugin)
		}
	}
	return found
}

func (f *Finder) findModules(row *catalog.Component, lib *library) []*library {
	if len(row.Modules) == 0 {
		return nil
	}
	var found []*library
	dir := f.host.OS.Parent(f.host.Resolve(lib.path))
	for _, name := range f.host.Find(dir, row.Modules, nil) {
		if module, err := f.readShared(f.join(dir, name)); err == nil {
			found = append(found, module)
		}
	}
	return found
}

func (f *Finder) dllPlugins(stem string, lib *library) []*library {
	var found []*library
	dir := f.host.OS.Parent(lib.dll)
	for _, name := range f.host.Find(dir, []string{stem + "64_*.dll", stem + ".dll"}, nil) {
		found = append(found, &library{path: f.join(dir, name), soname: name})
	}
	return found
}

func (f *Finder) sharedPlugins(row *catalog.Component, stem string, lib *library) []*library {
	var found []*library
	suffix := catalog.SuffixOf(lib.soname)
	for _, dir := range appendNew(nil, f.host.OS.Parent(lib.path), f.host.OS.Parent(f.host.Resolve(lib.path))) {
		for _, name := range f.sharedNames(dir, stem, suffix) {
			plugin, err := f.readShared(f.join(dir, name))
			if err != nil {
				continue
			}
			if !strings.HasPrefix(plugin.soname, "lib") {
				plugin.soname = name // The soname of TensorRT's builder resource is only a warning against linking it.
			}
			if row.Suffix == nil || catalog.SuffixOf(plugin.soname).First(1).Matches(suffix) {
				found = append(found, plugin)
			}
		}
	}
	return found
}

// addPlugins also sets LacksOrigin if any plugin has no $ORIGIN in its search path.
func (c *Component) addPlugins(plugins []*library) {
	for _, plugin := range plugins {
		entry := Entry{Name: plugin.soname, Path: plugin.path}
		if !slices.Contains(c.Plugins, entry) {
			c.Plugins = append(c.Plugins, entry)
		}
		c.LacksOrigin = c.LacksOrigin || plugin.lacksOrigin
	}
}
