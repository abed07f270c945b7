// Package config is what cudaconf tells cudacc.
//
// Each file is an input of just the actions that read it, so it says what things are and never where the toolkit is.
// docs/architecture.md says which actions those are.
package config

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/cuda/nvcchelp"
)

// The places of the files, from the repository's root.
const (
	ToolkitFile = "device/toolkit.json"
	KernelsFile = "device/kernels.json"
	ClangFile   = "device/clang.json"
	// MachineFile has a Compiler for each of this machine's, which a kept C++ toolchain may use without declaring it.
	MachineFile = "device/machine.json"
	// ToolkitDir is where compilers see the toolkit.
	ToolkitDir = "toolkit"
	// CrossRoot, below ToolkitDir, has the lib directory of a cross build's target.
	CrossRoot = "aarch64"
)

// AdapterFile lies beside each cudacc that is the compiler of a C++ toolchain.
const AdapterFile = "cudacc.json"

// Adapter is all that plain C++ depends on.
type Adapter struct {
	// DeviceCompiler is one of compilers.Nvcc, compilers.Clang, DPCpp and ComputeCpp.
	DeviceCompiler string   `json:"device_compiler"`
	HostCompiler   Compiler `json:"host_compiler"`
	// LibraryRoot replaces "cuda" as the directory of the toolkit that has lib, in a cross build.
	LibraryRoot string `json:"library_root,omitempty"`
	Sycl        *Sycl  `json:"sycl,omitempty"`
	// Problem is why nothing can be compiled.
	Problem string `json:"problem,omitempty"`
}

// Compiler is a gcc, clang or cl.exe.
type Compiler struct {
	Path     string         `json:"path"`
	Kind     compilers.Kind `json:"kind"`
	Version  version.V      `json:"version"`
	Triple   string         `json:"triple,omitempty"`
	Identity string         `json:"identity,omitempty"`
	// ToolDirs go first on PATH, so that the compiler finds the assembler and linker that it found when probed.
	ToolDirs []string `json:"tool_dirs,omitempty"`
	// Variables are those that it does not run without, as NAME=value.
	Variables []string `json:"variables,omitempty"`
}

// Toolkit is what compiling and linking device code both depend on.
type Toolkit struct {
	// ProgramsIdentity stands for the toolkit's programs and its device runtime.
	ProgramsIdentity string `json:"programs_identity"`
	CPU              string `json:"cpu"`
	// HasCross is set if CrossRoot has libraries for Arm.
	HasCross         bool                 `json:"has_cross,omitempty"`
	Support          capability.Support   `json:"support"`
	NvccOptions      []string             `json:"nvcc_options,omitempty"`
	NvccSyntax       []nvcchelp.Option    `json:"nvcc_syntax,omitempty"`
	HostLimits       compilers.HostLimits `json:"host_limits"`
	AllowUnsupported bool                 `json:"allow_unsupported,omitempty"`
	// NvccProblem is why nvcc cannot be used, whatever its host compiler.
	NvccProblem string `json:"nvcc_problem,omitempty"`
}

// Kernels is what only compiling device code depends on.
type Kernels struct {
	// Identity stands for the toolkit's programs and all of its headers.
	Identity     string                  `json:"identity"`
	Capabilities []capability.Capability `json:"capabilities"`
	// ForClang are those for the machine's clang, which under `all` may have fewer.
	ForClang []capability.Capability `json:"for_clang,omitempty"`
	// Request is what the capabilities came from, for a clang that was not known when configuring.
	Request capability.Request `json:"request"`
}

// Clang is a clang that compiles device code.
type Clang struct {
	Compiler
	// Named is set if the user chose it, which beats the C++ toolchain's own.
	Named   bool               `json:"named,omitempty"`
	Support capability.Support `json:"support"`
	// Flags go to it before any others.
	Flags []string `json:"flags,omitempty"`
	// DiffersFromHost is set if it is not the C++ toolchain's compiler, whose flags it gets nonetheless.
	DiffersFromHost bool `json:"borrowed,omitempty"`
	// Problem is why it cannot be used.
	Problem string `json:"problem,omitempty"`
}

// Environment returns the variables that the compiler is run with, as NAME=value.
func (c Compiler) Environment() []string {
	dirs := slices.Concat(c.ToolDirs, filepath.SplitList(os.Getenv("PATH")))
	return append([]string{"PATH=" + strings.Join(dirs, string(filepath.ListSeparator))}, c.Variables...)
}

// SetVariables changes this process's variables, which are given as NAME=value.
func SetVariables(entries []string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		os.Setenv(name, value)
	}
}

// Title names the compiler in messages.
func (c Compiler) Title() string { return fmt.Sprintf("%s %s (%s)", c.Kind, c.Version, c.Path) }
