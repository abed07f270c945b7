package detect

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/catalog"
)

// plugins returns the libraries beside a library that it opens, each under the name that it is opened by.
func (f *Finder) plugins(row *catalog.Component, of *library) []*library {
	var candidates, found []*library
	for _, stem := range row.Plugins {
		if of.dll != "" {
			candidates = append(candidates, f.dllPlugins(stem, of)...)
		} else {
			candidates = append(candidates, f.sharedPlugins(row, stem, of)...)
		}
	}
	for _, plugin := range append(candidates, f.modules(row, of)...) {
		plugin.path = f.host.Resolve(plugin.path)
		isSame := func(other *library) bool { return other.soname == plugin.soname }
		if !slices.ContainsFunc(found, isSame) {
			found = append(found, plugin)
		}
	}
	return found
}

func (f *Finder) modules(row *catalog.Component, of *library) []*library {
	if len(row.Modules) == 0 {
		return nil
	}
	var found []*library
	dir := f.host.OS.Parent(f.host.Resolve(of.path))
	for _, name := range f.host.Find(dir, row.Modules, nil) {
		if module, err := f.readShared(f.join(dir, name)); err == nil {
			found = append(found, module)
		}
	}
	return found
}

func (f *Finder) dllPlugins(stem string, of *library) []*library {
	var found []*library
	dir := f.host.OS.Parent(of.dll)
	for _, name := range f.host.Find(dir, []string{stem + "64_*.dll", stem + ".dll"}, nil) {
		found = append(found, &library{path: f.join(dir, name), soname: name})
	}
	return found
}

func (f *Finder) sharedPlugins(row *catalog.Component, stem string, of *library) []*library {
	var found []*library
	suffix := catalog.SuffixOf(of.soname)
	for _, dir := range appendNew(nil, f.host.OS.Parent(of.path), f.host.OS.Parent(f.host.Resolve(of.path))) {
		for _, name := range f.sharedNames(dir, stem, suffix) {
			plugin, err := f.readShared(f.join(dir, name))
			if err != nil {
				continue
			}
			if !strings.HasPrefix(plugin.soname, "lib") {
				plugin.soname = name // TensorRT's resource has a soname only to say that it must not be linked.
			}
			if row.Suffix == nil || catalog.SuffixOf(plugin.soname).First(1).Matches(suffix) {
				found = append(found, plugin)
			}
		}
	}
	return found
}

// addPlugins also records whether each can find the others by itself.
func (c *Component) addPlugins(plugins []*library) {
	for _, plugin := range plugins {
		entry := Entry{Name: plugin.soname, Path: plugin.path}
		if !slices.Contains(c.Plugins, entry) {
			c.Plugins = append(c.Plugins, entry)
		}
		c.LacksOrigin = c.LacksOrigin || plugin.lacksOrigin
	}
}
