// Package driver is cudacc: it stands in for the C++ compiler and linker, and turns each
// command into one for the host compiler, nvcc or clang.
package driver

import (
	"slices"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/base/version"
)

// ConfigFile is the name of the Config that lies beside each copy of cudacc.
const ConfigFile = "cudacc.json"

// ToolkitDir is where, from the repository's root, compilers see the toolkit.
const ToolkitDir = "toolkit"

// The device compilers.
const (
	Nvcc  = "nvcc"
	Clang = "clang"
)

// Config is an input of every action. It therefore says what the toolkit is, and never where.
type Config struct {
	Device          string                  `json:"device"`
	Host            Host                    `json:"host"`
	ToolkitIdentity string                  `json:"toolkit_identity"`
	Support         capability.Support      `json:"support"`
	Capabilities    []capability.Capability `json:"capabilities"`
	// Flags go to the device compiler before any others.
	Flags            []string `json:"flags,omitempty"`
	NvccOptions      []string `json:"nvcc_options,omitempty"`
	AllowUnsupported bool     `json:"allow_unsupported,omitempty"`
	// LibraryRoot replaces "cuda" as the directory of the toolkit that has lib, in a cross build.
	LibraryRoot string `json:"library_root,omitempty"`
	Sycl        *Sycl  `json:"sycl,omitempty"`
	// Problem is why device code cannot be compiled.
	Problem string `json:"problem,omitempty"`
}

// Host is the compiler of plain C++, and the linker.
type Host struct {
	Path     string    `json:"path"`
	Kind     string    `json:"kind"`
	Version  version.V `json:"version"`
	Identity string    `json:"identity"`
	// LinkFlags start every link, where the toolchain's features cannot put them.
	LinkFlags []string `json:"link_flags,omitempty"`
	// ToolDirs go first on PATH, so that the compiler finds the assembler and linker that it found when probed.
	ToolDirs []string `json:"tool_dirs,omitempty"`
}

func (c *Config) nvccHas(option string) bool { return slices.Contains(c.NvccOptions, option) }

func (c *Config) msvc() bool { return c.Host.Kind == "msvc-cl" }
