// Package catalog is the table of CUDA's components.
//
// One row of Components supports another library: detection, its targets, pinning and the reference pages follow from
// it. The least that a row needs is Name, Title, Markers, Headers and Library. A row that wants variables of its own
// defines them in place, with settings.PathOf, VersionOf and PinOf.
package catalog

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/version"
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
	// CarriedDriver is a driver that programs load in place of the machine's. It has no headers.
	CarriedDriver
	// Bitcode is a file for compilers to read, which is never linked.
	Bitcode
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

// The rows that have a part of their own to play.
const (
	// Runtime makes a directory a toolkit, and has every header that no other row claims.
	Runtime = "cudart"
	// DeviceRuntime is read by every device link.
	DeviceRuntime = "cudadevrt"
	// CCCL has a package of its own in the generated repository.
	CCCL = "cccl"
	// Compat is linked with the runtime when a build flag asks for it.
	Compat = "cuda_compat"
)

// Component is one row.
type Component struct {
	// Name is the key in JSON. Target is the name in //cuda, if that differs.
	Name, Target, Title string
	Form                Form
	Origin              Origin

	// Markers are headers, any one of which proves that the component is installed.
	Markers []string
	// Headers are patterns for its entries of an include directory. A directory that is too crowded to list is asked
	// only for the names that the row spells out, and for KnownHeaders.
	Headers []string
	// Includes are the rows whose headers its own include, besides the runtime.
	Includes []string
	// VersionedHeaders may be installed with the major in their names, as Debian's cudnn_v8.h is.
	VersionedHeaders bool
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
	// Modules are patterns for the whole names of further plugins, whose versions are their own.
	Modules []string
	// OpensFrom is the first release of CUDA in which Opens holds, if it has not always.
	OpensFrom version.V
	// PluginsStayUnlinked is set if linking them would harm a program that does not use them.
	PluginsStayUnlinked bool
	// Archives are further static libraries to link after it, where they exist.
	Archives []string
	// Linkopts are for Linux and macOS.
	Linkopts, WindowsLinkopts []string

	// Relocatable libraries hold relocatable device code, so that their users need a device link.
	Relocatable bool
	// LoadsDriver libraries bring the forward-compatibility driver, if the build asks for it.
	LoadsDriver bool
	// LinkedByNvcc libraries are those that nvcc links unasked.
	LinkedByNvcc bool
	// DLLByYear libraries have a DLL that is named by year, which no program asks for.
	DLLByYear bool
	// SonameTellsCuda libraries have CUDA's major in their sonames, so needing one shows what an add-on was built for.
	SonameTellsCuda bool
	// CudaVersionFunction is an add-on's function that returns the CUDART_VERSION that it was built with.
	CudaVersionFunction string
	// IncludedByClang are headers that clang includes in every CUDA source, whether or not they are installed.
	IncludedByClang []string

	// InUsr reports whether NVIDIA's Linux packages of a release put it in /usr, apart from the toolkit.
	InUsr func(cuda version.V) bool
	// InstallDirs are patterns for an add-on's directory in /usr/local and /opt, besides its Name.
	InstallDirs []string
	// DirsByMajor, followed by CUDA's major, are where its packages go below the include and library directories.
	DirsByMajor []string
	// WindowsInstallDir is a pattern for an add-on's directory below Program Files.
	WindowsInstallDir string
	// PathSettings say where an add-on is. The first one, if it is set, replaces the search.
	PathSettings   []string
	VersionSetting string

	// InWheel is where NVIDIA's wheel has its library, if that is not nvidia/NAME/lib.
	InWheel string
	// Archive is the package of NVIDIA's manifests that holds it, if that is fetched only for its users.
	Archive string
	// Product names the manifests that list Archive, where those are not CUDA's. PinSetting chooses their release.
	Product    string
	PinSetting string
	// LacksManifests means that it is pinned only by the URL of an archive.
	LacksManifests bool
	// PinBeatsPath means that a pinned toolkit passes over its PathSettings. For other add-ons those win.
	PinBeatsPath bool

	TensorFlow TensorFlow
}

// IsAddOn reports whether the row is an add-on, or part of one.
func (c *Component) IsAddOn() bool { return c.HeaderOwner().Origin == AddOn }

// OpensWith returns the rows that it loads at run time in a release of CUDA.
func (c *Component) OpensWith(cuda version.V) []string {
	if c.OpensFrom != nil && !cuda.AtLeast(c.OpensFrom...) {
		return nil
	}
	return c.Opens
}

// Parts returns the rows that are part of this one.
func (c *Component) Parts() []*Component {
	return Where(func(row *Component) bool { return row.PartOf == c.Name })
}

// Family returns the row and its parts.
func (c *Component) Family() []*Component { return append([]*Component{c}, c.Parts()...) }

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
	for _, row := range Components {
		if row.Name == name {
			return row
		}
	}
	return nil
}

// Where returns the rows that keep accepts, in the order of the table.
func Where(keep func(*Component) bool) []*Component {
	return slices.DeleteFunc(slices.Clone(Components), func(row *Component) bool { return !keep(row) })
}

// AddOns returns the rows of the add-ons, without their parts.
func AddOns() []*Component {
	return Where(func(row *Component) bool { return row.IsAddOn() && row.PartOf == "" })
}

// OwnerOf returns the row that an entry of an include directory belongs to. The runtime has what no other claims.
func OwnerOf(entry string, match func(pattern, name string) bool) *Component {
	for _, c := range Components {
		for _, pattern := range c.Headers {
			if match(pattern, entry) {
				return c
			}
		}
	}
	return Named(Runtime)
}

// IsPattern reports whether a name in a row stands for several.
func IsPattern(name string) bool { return strings.Contains(name, "*") }
