// Package catalog is the table of CUDA's components: the toolkit's libraries, and add-ons such as cuDNN.
//
// To support another library, add one row to components.go or addons.go. Detection, the targets, pinning and the
// reference pages follow from the row. A row needs at least Name, Title, Markers, Headers and Library.
package catalog

import (
	"cmp"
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
	// CarriedDriver is the forward-compatibility driver, which replaces the machine's. It has no headers.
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

// The names of the rows that other code treats specially.
const (
	// Runtime is required in every toolkit, and has every header that no other row lists.
	Runtime = "cudart"
	// DeviceRuntime is read by every device link.
	DeviceRuntime = "cudadevrt"
	// CCCL has a package of its own in the generated repository.
	CCCL = "cccl"
	// Compat is linked with the runtime when a build flag asks for it.
	Compat = "cuda_compat"
)

// Component is one row of the table: a library with its headers.
type Component struct {
	// Name is the key in JSON. Target is the name in //cuda, if that differs. Title is the name in messages.
	Name, Target, Title string
	Form                Form
	Origin              Origin

	// Markers are headers, any one of which proves that the component is installed.
	Markers []string
	// Headers are patterns for the component's files and subdirectories in an include directory. In a directory that
	// is too large to list, only names without a wildcard and KnownHeaders are found.
	Headers []string
	// Includes are the rows, besides the runtime, whose headers this row's headers include.
	Includes []string
	// VersionedHeaders is set if the headers' names may contain the major version, as Debian's cudnn_v8.h does.
	VersionedHeaders bool
	// PartOf names the row whose headers and version this row shares.
	PartOf string
	// VersionHeaders are searched in order for VersionMacros. Without any, the version is the toolkit's.
	VersionHeaders, VersionMacros []string

	// Library is the file name without "lib" and the extension. WindowsLibrary is set where the name differs.
	Library, WindowsLibrary string
	// Suffix returns the version in the soname, given the toolkit's version and the component's. It may be nil.
	Suffix func(cuda, own version.V) version.V
	// Majors maps CUDA's major version to the library's, to choose among copies outside the toolkit.
	Majors map[int][]int
	// Needs are the rows to link with the library, besides those in its DT_NEEDED entries.
	Needs []string
	// Opens are the rows that the library loads with dlopen. Plugins are libraries that it loads from its directory.
	Opens, Plugins []string
	// Modules are patterns for the whole file names of plugins that have their own version numbers.
	Modules []string
	// OpensFrom is the first release of CUDA to which Opens applies. nil means every release.
	OpensFrom version.V
	// PluginsStayUnlinked is set if linking the plugins would harm a program that does not use them.
	PluginsStayUnlinked bool
	// Archives are further static libraries to link after the library, where they exist.
	Archives []string
	// Linkopts are for Linux and macOS.
	Linkopts, WindowsLinkopts []string

	// Relocatable libraries hold relocatable device code, so their users need a device link.
	Relocatable bool
	// LoadsDriver libraries depend on the forward-compatibility driver, if the build asks for that driver.
	LoadsDriver bool
	// LinkedByNvcc libraries are those that nvcc links by default.
	LinkedByNvcc bool
	// DLLByYear libraries have a year in their DLL's name, such as cupti64_2021.1.0.dll.
	DLLByYear bool
	// SonameTellsCuda libraries have CUDA's major version in their sonames. An add-on that links one thereby shows
	// which CUDA it was built for.
	SonameTellsCuda bool
	// CudaVersionFunction is an add-on's function that returns the CUDART_VERSION that it was built with.
	CudaVersionFunction string
	// IncludedByClang are headers that clang includes in every CUDA source, whether or not they are installed.
	IncludedByClang []string

	// InUsr reports whether NVIDIA's Linux packages of a release install the library in /usr, outside the toolkit.
	InUsr func(cuda version.V) bool
	// InstallDirs are patterns for an add-on's directory in /usr/local and /opt, besides its Name.
	InstallDirs []string
	// DirsByMajor are subdirectories of the include and library directories, to which CUDA's major version is appended.
	DirsByMajor []string
	// WindowsInstallDir is a pattern for an add-on's directory below Program Files.
	WindowsInstallDir string

	// Settings are named by their variables. For the row "foo", package settings defines FOO_INSTALL_PATH,
	// TF_FOO_VERSION and HERMETIC_FOO_VERSION if they are named here. Any other name must be in settings/table.go.

	// PathSettings say where an add-on is. If the first is set, it replaces the search.
	PathSettings []string
	// VersionSetting requires a version of an installed library. PinSetting chooses the release to download.
	VersionSetting, PinSetting string

	// InWheel is the library's directory in NVIDIA's wheel, if that is not nvidia/NAME/lib.
	InWheel string
	// Archive is the library's package in NVIDIA's manifests, if it is downloaded only for builds that use it.
	Archive string
	// Product names the manifests that list Archive, if those are not CUDA's.
	Product string
	// LacksManifests is set if NVIDIA publishes no manifest, so that only an archive's URL can pin the library.
	LacksManifests bool
	// PinBeatsPath makes a pinned toolkit ignore the PathSettings. For other add-ons, a path overrides the pin.
	PinBeatsPath bool

	TensorFlow TensorFlow
}

// IsAddOn reports whether the row is an add-on, or part of one.
func (c *Component) IsAddOn() bool { return c.HeaderOwner().Origin == AddOn }

// OpensWith returns the rows that the library loads at run time in a release of CUDA.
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
func (c *Component) TargetName() string { return cmp.Or(c.Target, c.Name) }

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
		if slices.ContainsFunc(c.Headers, func(pattern string) bool { return match(pattern, entry) }) {
			return c
		}
	}
	return Named(Runtime)
}

// IsPattern reports whether a name in a row has a wildcard.
func IsPattern(name string) bool { return strings.Contains(name, "*") }
