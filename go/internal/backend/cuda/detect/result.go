// Package detect finds a CUDA toolkit and its components. It reads the machine only through package host.
package detect

import (
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/nvcchelp"
)

// Toolkit is what was found. Its JSON keys are a public interface.
type Toolkit struct {
	Version version.V `json:"cuda_version"`
	Path    string    `json:"toolkit_path"`
	// ChosenBy says which setting or search led to it.
	ChosenBy   string                `json:"chosen_by"`
	CPU        string                `json:"cpu"`
	Nvcc       *Nvcc                 `json:"nvcc,omitempty"`
	Components map[string]*Component `json:"components"`
	// Tools maps a place in the virtual root, such as bin/ptxas, to a file or directory.
	Tools map[string]string `json:"tools,omitempty"`
	// Headers holds each component's entries of the virtual include directory. A component whose
	// library is missing may still have them.
	Headers map[string][]Entry `json:"headers,omitempty"`
}

// Nvcc is the toolkit's compiler driver.
type Nvcc struct {
	Path string `json:"path"`
	// Version, Archs and Options are known only where nvcc could be run.
	Version version.V         `json:"version,omitempty"`
	Archs   []capability.Arch `json:"architectures,omitempty"`
	Options []string          `json:"options,omitempty"`
	// Syntax has every option in its help. A saved configuration may lack it.
	Syntax []nvcchelp.Option `json:"syntax,omitempty"`
}

// Component is a library with its headers.
type Component struct {
	Version version.V `json:"version"`
	// Soname is the name by which programs load it: the ELF soname, Mach-O install name or DLL name.
	Soname string `json:"soname,omitempty"`
	// Library is the file to link.
	Library    string `json:"library,omitempty"`
	IncludeDir string `json:"include_dir"`
	DLL        string `json:"dll,omitempty"`
	// Archives are linked after a static library.
	Archives []string `json:"archives,omitempty"`
	// Plugins are libraries that it loads at run time.
	Plugins []Entry `json:"plugins,omitempty"`
	// Bundled are libraries that it brings in place of the system's, and that are linked with it.
	Bundled []Entry `json:"bundled,omitempty"`
	// Needs are the components to link with it, and Opens those that it loads at run time.
	Needs []string `json:"needs,omitempty"`
	Opens []string `json:"opens,omitempty"`
	// LacksOrigin is set if it needs or opens other libraries, and does not look for them in its own directory.
	LacksOrigin bool `json:"lacks_origin,omitempty"`
	// Deferred means that it is pinned and in another repository, so that only its version and soname are known.
	Deferred bool `json:"deferred,omitempty"`

	neededSonames []string
}

// Entry is a file or directory, and the name it has in the virtual root.
type Entry struct {
	Name  string `json:"name"`
	Path  string `json:"path"`
	IsDir bool   `json:"is_dir,omitempty"`
}

// Install is a toolkit that the search came across.
type Install struct {
	Version version.V `json:"version"`
	Path    string    `json:"path"`
	FoundBy string    `json:"found_by"`
}
