// Package config defines the JSON files that cudaconf writes into the CUDA repository and that cudacc reads.
//
// Each file is an input of only the actions that read it; docs/architecture.md lists them. No file has the toolkit's
// path, so moving a toolkit rebuilds nothing.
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

// Paths from the CUDA repository's root.
const (
	ToolkitFile = "device/toolkit.json"
	KernelsFile = "device/kernels.json"
	ClangFile   = "device/clang.json"
	// MachineFile lists this machine's compilers. The user's own C++ toolchain may run one without declaring it.
	MachineFile = "device/machine.json"
	// ToolkitDir is where compilers see the toolkit.
	ToolkitDir = "toolkit"
	// CrossRoot is the directory below ToolkitDir that has the libraries for a cross build.
	CrossRoot = "aarch64"
)

// AdapterFile is in the directory of each cudacc that is the compiler of a C++ toolchain.
const AdapterFile = "cudacc.json"

// Adapter is the content of AdapterFile, the only file that plain C++ compiles depend on.
type Adapter struct {
	// DeviceCompiler is one of compilers.Nvcc, compilers.Clang, DPCpp and ComputeCpp.
	DeviceCompiler string   `json:"device_compiler"`
	HostCompiler   Compiler `json:"host_compiler"`
	// LibraryRoot is CrossRoot in a cross build, and else empty.
	LibraryRoot string `json:"library_root,omitempty"`
	Sycl        *Sycl  `json:"sycl,omitempty"`
	// Problem, if set, is the error that every compile fails with.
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
	// Variables are the environment variables that the compiler needs, as NAME=value.
	Variables []string `json:"variables,omitempty"`
	// Secrets are the further variables that may hold a licence key. For each name, the digest of its value.
	Secrets map[string]string `json:"secrets,omitempty"`
}

// Toolkit is the content of ToolkitFile, which both compiles and links of device code depend on.
type Toolkit struct {
	// ProgramsIdentity is a digest of the toolkit's programs and its device runtime.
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

// Kernels is the content of KernelsFile, which only compiles of device code depend on.
type Kernels struct {
	// Identity is a digest of the toolkit's programs and all of its headers.
	Identity     string                  `json:"identity"`
	Capabilities []capability.Capability `json:"capabilities"`
	// ForClang replaces Capabilities under the machine's clang, for which `all` may mean fewer architectures.
	ForClang []capability.Capability `json:"for_clang,omitempty"`
	// Request is the user's setting, before `all` was expanded. It is expanded again for a C++ toolchain's own clang.
	Request capability.Request `json:"request"`
}

// Clang is the content of ClangFile: the clang that compiles device code.
type Clang struct {
	Compiler
	// Named is set if the user chose this clang. It is then used even if the C++ toolchain has its own.
	Named   bool               `json:"named,omitempty"`
	Support capability.Support `json:"support"`
	// Flags go on its command line before the user's.
	Flags []string `json:"flags,omitempty"`
	// DiffersFromHost is set if this clang is not the C++ toolchain's compiler. It still gets that toolchain's flags.
	DiffersFromHost bool `json:"borrowed,omitempty"`
	// Problem, if set, is why this clang cannot be used.
	Problem string `json:"problem,omitempty"`
}

// Environment returns the variables that the compiler is run with, as NAME=value.
func (c Compiler) Environment() []string {
	dirs := slices.Concat(c.ToolDirs, filepath.SplitList(os.Getenv("PATH")))
	return append([]string{"PATH=" + strings.Join(dirs, string(filepath.ListSeparator))}, c.Variables...)
}

// SetVariables sets environment variables of this process, which are given as NAME=value.
func SetVariables(entries []string) {
	for _, entry := range entries {
		name, value, _ := strings.Cut(entry, "=")
		os.Setenv(name, value)
	}
}

// Title names the compiler in messages.
func (c Compiler) Title() string { return fmt.Sprintf("%s %s (%s)", c.Kind, c.Version, c.Path) }
