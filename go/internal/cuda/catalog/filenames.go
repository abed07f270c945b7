package catalog

import (
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
)

// Stem returns the library's name on a system, without prefix and extension.
func (c *Component) Stem(system host.OS) string {
	if system == host.Windows && c.WindowsLibrary != "" {
		return c.WindowsLibrary
	}
	return c.Library
}

// SharedName returns the file to link for a shared library. An empty suffix gives the unversioned name.
func SharedName(system host.OS, stem, suffix string) string {
	if suffix != "" {
		suffix = "." + suffix
	}
	switch system {
	case host.Windows:
		return stem + ".lib"
	case host.Darwin:
		return "lib" + stem + suffix + ".dylib"
	}
	return "lib" + stem + ".so" + suffix
}

// StaticName returns the file of a static library.
func StaticName(system host.OS, stem string) string {
	if system == host.Windows {
		return stem + ".lib"
	}
	return "lib" + stem + ".a"
}

// FixedName returns the file name of a static or bitcode library, which has no version. For other rows it returns "".
func (c *Component) FixedName(system host.OS) string {
	switch c.Form {
	case Static:
		return StaticName(system, c.Stem(system))
	case Bitcode:
		return "lib" + c.Library + ".bc"
	}
	return ""
}

// SuffixOf returns the version in a soname or install name: 11.0 for libcudart.so.11.0 and libcudart.11.0.dylib.
func SuffixOf(soname string) version.V {
	_, rest, _ := strings.Cut(strings.TrimSuffix(soname, ".dylib"), ".")
	return version.OrUnknown(strings.TrimPrefix(rest, "so."))
}

// WindowsSuffix returns a version as DLL names carry it: 64_110 for 11.0.
func WindowsSuffix(v version.V) string { return "64_" + strings.ReplaceAll(v.String(), ".", "") }

// OfSoname returns the row of the shared library or driver library that has an ELF soname, or nil.
func OfSoname(soname string) *Component {
	for _, row := range Components {
		isShared := row.Library != "" && row.FixedName(host.Linux) == ""
		if isShared && strings.HasPrefix(soname, "lib"+row.Library+".") {
			return row
		}
	}
	return nil
}

// IsPlugin reports whether an ELF soname is that of a library which some row opens from its own directory.
func IsPlugin(soname string) bool {
	matches := func(pattern string) bool {
		isMatch, _ := path.Match(pattern, soname)
		return isMatch
	}
	matchesStem := func(stem string) bool { return matches("lib" + stem + ".so*") }
	loadsPlugin := func(row *Component) bool {
		return slices.ContainsFunc(row.Plugins, matchesStem) || slices.ContainsFunc(row.Modules, matches)
	}
	return slices.ContainsFunc(Components, loadsPlugin)
}
