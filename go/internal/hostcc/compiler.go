// Package hostcc finds host compilers and clang, and asks them about themselves.
package hostcc

import (
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/compilers"
)

// The kinds of compiler.
const (
	GCC   = compilers.KindGCC
	Clang = compilers.KindClang
	MSVC  = compilers.KindMSVC
)

// Compiler is a C++ compiler that answered.
type Compiler struct {
	// Path is the name it was found by, and Executable the one to run it by.
	Path       string         `json:"path"`
	Executable string         `json:"executable"`
	ChosenBy   string         `json:"chosen_by"`
	Kind       compilers.Kind `json:"kind"`
	Version    version.V      `json:"version"`
	Triple     string         `json:"triple"`
	Sysroot    string         `json:"sysroot,omitempty"`
	// IncludeDirs are the built-in ones, each as the compiler prints it and with links resolved.
	IncludeDirs []string `json:"include_dirs"`
	// Tools maps ar, ld and the like to their paths.
	Tools map[string]string `json:"tools"`
	// BinutilsDir is set when the user named one.
	BinutilsDir string `json:"binutils_dir,omitempty"`
	// Linker is set if it has one that Bazel prefers to its default.
	Linker Linker `json:"linker,omitzero"`
	// RuntimeDir has its own C++ library, if that is newer than the system's.
	RuntimeDir string `json:"runtime_dir,omitempty"`
	// ModuleDirs are clang's built-in include directories, each in one spelling.
	ModuleDirs []string `json:"module_dirs,omitempty"`
	// Options holds the flags of BAZEL_CXXOPTS and its kin, by the variable's name. An empty list replaces the default.
	Options map[string][]string `json:"options,omitempty"`
	// LLVMCoverage is set if coverage is to be in LLVM's format.
	LLVMCoverage bool `json:"llvm_coverage,omitempty"`
	// Env holds variables that it needs in order to run.
	Env map[string]string `json:"env,omitempty"`
	// Identity changes when the compiler does, even at the same path.
	Identity string `json:"identity"`
}

// Title names the compiler in messages.
func (c *Compiler) Title() string {
	return string(c.Kind) + " " + c.Version.String() + " (" + c.Path + ")"
}
