// Package detect finds a CUDA toolkit, its libraries and its add-ons, such as cuDNN. It reads files and runs programs
// only through package host. Start at Finder.FindToolkit and Finder.FindComponents.
//
// A prefix is an install's root directory, such as /usr/local/cuda, and a place is a prefix with its include, lib and
// bin directories. A row is a component's entry in package catalog. The virtual root is the directory of links, in the
// generated repository, that presents any install in NVIDIA's usual layout.
package detect

import (
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/nvcchelp"
)

// Toolkit is the result of detection. Its JSON keys are a public interface.
type Toolkit struct {
	Version version.V `json:"cuda_version"`
	Path    string    `json:"toolkit_path"`
	// ChosenBy names the setting or search step that led to the toolkit.
	ChosenBy   string                `json:"chosen_by"`
	CPU        string                `json:"cpu"`
	Nvcc       *Nvcc                 `json:"nvcc,omitempty"`
	Components map[string]*Component `json:"components"`
	// Tools maps a path in the virtual root, such as bin/ptxas, to the installed file or directory.
	Tools map[string]string `json:"tools,omitempty"`
	// Headers maps a component to its entries in the virtual root's include directory. A component may have headers
	// here even if its library is missing.
	Headers map[string][]Entry `json:"headers,omitempty"`
}

// Nvcc is the toolkit's compiler driver.
type Nvcc struct {
	Path string `json:"path"`
	// Version, Archs and Options are known only where nvcc could be run.
	Version version.V         `json:"version,omitempty"`
	Archs   []capability.Arch `json:"architectures,omitempty"`
	Options []string          `json:"options,omitempty"`
	// Syntax describes every option in `nvcc --help`. A saved configuration may lack it.
	Syntax []nvcchelp.Option `json:"syntax,omitempty"`
}

// Component is a library with its headers.
type Component struct {
	Version version.V `json:"version"`
	// Soname is the name by which programs load the library: the ELF soname, Mach-O install name or DLL name.
	Soname string `json:"soname,omitempty"`
	// Library is the file to link.
	Library    string `json:"library,omitempty"`
	IncludeDir string `json:"include_dir"`
	DLL        string `json:"dll,omitempty"`
	// Archives are further static libraries to link after Library.
	Archives []string `json:"archives,omitempty"`
	// Plugins are files that the library loads at run time, such as cuDNN's sub-libraries.
	Plugins []Entry `json:"plugins,omitempty"`
	// Bundled are newer copies of system libraries, such as libstdc++, that must be linked with the library.
	Bundled []Entry `json:"bundled,omitempty"`
	// Needs names the components to link with the library, and Opens those that it loads at run time.
	Needs []string `json:"needs,omitempty"`
	Opens []string `json:"opens,omitempty"`
	// LacksOrigin is set if the library uses other libraries, and has no $ORIGIN in its search path.
	LacksOrigin bool `json:"lacks_origin,omitempty"`
	// Deferred marks a pinned library that another repository downloads. Only its version and soname are known.
	Deferred bool `json:"deferred,omitempty"`

	neededSonames []string
}

// Entry is an installed file or directory, with its name in the virtual root.
type Entry struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	IsDir bool   `json:"is_dir,omitempty"`
}

// Install is a toolkit that the search found, whether or not it was chosen.
type Install struct {
	Version version.V `json:"version"`
	Path    string    `json:"path"`
	FoundBy string    `json:"found_by"`
}
