// Package catalog is the table of CUDA's components. Supporting another library means adding a row.
package catalog

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/settings"
)

// Form is how a component's library is used.
type Form int

// The forms.
const (
	Shared Form = iota
	Static
	// Driver libraries are linked against, and never shipped: the machine's driver supplies them at run time.
	Driver
	HeaderOnly
	// OptionalShared has a library in some releases only.
	OptionalShared
)

// Origin is where a component may come from.
type Origin int

// The origins.
const (
	Toolkit Origin = iota
	// WithCompiler components may also come from the install that supplies nvcc.
	WithCompiler
	// AddOn components are released and installed apart from the toolkit.
	AddOn
)

// Component is one row.
type Component struct {
	// Name is the key in JSON. Target is the name in //cuda, if that differs.
	Name, Target, Title string
	Form                Form
	Origin              Origin

	// Markers are headers, any one of which proves that the component is installed.
	Markers []string
	// Headers are patterns for its entries of an include directory.
	Headers []string
	// PartOf names the row whose headers and version it shares.
	PartOf string
	// VersionHeaders are tried in order for VersionMacros. Without any, the version is the toolkit's.
	VersionHeaders, VersionMacros []string

	// Library is the file name without "lib" and the ending; WindowsLibrary is set where it differs.
	Library, WindowsLibrary string
	// Suffix is the end of the soname that goes with a toolkit and header version, or nil if it cannot be told.
	Suffix func(cuda, own version.V) version.V
	// Majors gives the library's major for each major of CUDA, to tell apart copies outside the toolkit.
	Majors map[int][]int
	// Needs are rows to link with it, besides those that the library itself names.
	Needs []string
	// Opens are rows, and Plugins are libraries beside it, that it loads at run time.
	Opens, Plugins []string
	// Archives are further static libraries to link after it, where they exist.
	Archives []string
	Linkopts []string

	PathSettings   []*settings.Variable
	VersionSetting *settings.Variable
	// Archive is the component of NVIDIA's redistribution manifests that holds it, if that is fetched only for its users.
	Archive string
}

// TargetName returns the name in //cuda.
func (c *Component) TargetName() string {
	if c.Target != "" {
		return c.Target
	}
	return c.Name
}

// HeaderOwner returns the row that lists the component's headers.
func (c *Component) HeaderOwner() *Component {
	if c.PartOf != "" {
		return Named(c.PartOf)
	}
	return c
}

// Named returns a row, or nil.
func Named(name string) *Component {
	if i := slices.IndexFunc(Components, func(c *Component) bool { return c.Name == name }); i >= 0 {
		return Components[i]
	}
	return nil
}

func runtimeSuffix(cuda, _ version.V) version.V {
	switch {
	case cuda.AtLeast(12):
		return cuda.First(1)
	case cuda.AtLeast(11):
		return version.V{11, 0}
	}
	return cuda
}

func releaseSuffix(cuda, _ version.V) version.V {
	if cuda.AtLeast(12) {
		return cuda.First(1)
	}
	return cuda
}

func nvrtcSuffix(cuda, own version.V) version.V {
	if cuda.Major() == 11 && cuda.AtLeast(11, 2) {
		return version.V{11, 2}
	}
	return releaseSuffix(cuda, own)
}

func mathSuffix(cuda, own version.V) version.V {
	switch {
	case cuda.AtLeast(11):
		return own.First(1)
	case cuda.AtLeast(10, 1):
		return version.V{10}
	}
	return cuda
}

func ownSuffix(_, own version.V) version.V { return own.First(1) }

func macros(prefix string, parts ...string) []string {
	if len(parts) == 0 {
		parts = []string{"MAJOR", "MINOR", "PATCH"}
	}
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = prefix + part
	}
	return names
}

func list(words string) []string { return strings.Fields(words) }
