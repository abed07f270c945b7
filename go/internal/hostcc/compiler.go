// Package hostcc finds host compilers and clang, and asks them about themselves.
package hostcc

import (
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/compilers"
)

// Compiler is a C++ compiler that was found and described.
type Compiler struct {
	// Path is where the compiler was found. Executable is the path to run, which may differ for a link.
	Path       string         `json:"path"`
	Executable string         `json:"executable"`
	ChosenBy   string         `json:"chosen_by"`
	Kind       compilers.Kind `json:"kind"`
	Version    version.V      `json:"version"`
	Triple     string         `json:"triple"`
	Sysroot    string         `json:"sysroot,omitempty"`
	// IncludeDirs are the built-in include directories, both as printed and with links resolved.
	IncludeDirs []string `json:"include_dirs"`
	// Tools maps ar, ld and the like to their paths.
	Tools map[string]string `json:"tools"`
	// BinutilsDir is the value of GCC_HOST_COMPILER_PREFIX.
	BinutilsDir string `json:"binutils_dir,omitempty"`
	// Linker is set if lld or gold works, which Bazel prefers to the default linker.
	Linker Linker `json:"linker,omitzero"`
	// RuntimeDir holds the compiler's own libstdc++, if that is newer than the system's.
	RuntimeDir string `json:"runtime_dir,omitempty"`
	// ModuleDirs are clang's built-in include directories, each in one spelling.
	ModuleDirs []string `json:"module_dirs,omitempty"`
	// Options holds the flags of BAZEL_CXXOPTS and similar variables, by name. An empty list replaces the default too.
	Options map[string][]string `json:"options,omitempty"`
	// LLVMCoverage is set if coverage is to be in LLVM's format.
	LLVMCoverage bool `json:"llvm_coverage,omitempty"`
	// Env holds the environment variables that the compiler needs in order to run.
	Env map[string]string `json:"env,omitempty"`
	// Identity changes when the compiler does, even at the same path.
	Identity string `json:"identity"`
}

// Title names the compiler in messages.
func (c *Compiler) Title() string {
	return string(c.Kind) + " " + c.Version.String() + " (" + c.Path + ")"
}
