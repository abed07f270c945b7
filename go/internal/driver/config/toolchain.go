package config

import (
	"cmp"
	"errors"
	"os"
	"path"
	"slices"

	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
)

// Toolchain is everything that an action knows about its tools. Parts that the action does not depend on are empty.
type Toolchain struct {
	Adapter
	Toolkit Toolkit `json:"toolkit"`
	Kernels Kernels `json:"kernels,omitzero"`
	Clang   Clang   `json:"clang,omitzero"`
	// CompilesWhole is set if compiles cannot be split, because package split does not understand the compiler's steps.
	CompilesWhole bool `json:"compiles_whole,omitempty"`
	// Repository is the generated repository's path from where the action runs.
	Repository string `json:"repository"`
}

// ToolkitDir returns the directory in which compilers see the toolkit.
func (t *Toolchain) ToolkitDir() string { return toolkitDirOf(t.Repository) }

// InToolkit returns the path of one of the toolkit's files, such as bin/nvcc.
func (t *Toolchain) InToolkit(below string) string { return path.Join(t.ToolkitDir(), "cuda", below) }

// LibraryDir returns the directory of the target's libraries.
func (t *Toolchain) LibraryDir() string {
	return path.Join(t.ToolkitDir(), cmp.Or(t.LibraryRoot, "cuda"), "lib")
}

// IncludeFlags returns the toolkit's include directories. Callers put them last, so that a user's own Thrust wins.
func (t *Toolchain) IncludeFlags() []string {
	return []string{
		"-isystem", t.InToolkit("include"),
		"-isystem", t.ToolkitDir(),
		"-isystem", t.ToolkitDir() + "/fallback",
	}
}

// NvccHas reports whether this release of nvcc has an option.
func (t *Toolchain) NvccHas(option string) bool {
	return slices.Contains(t.Toolkit.NvccOptions, option)
}

// KernelDialect returns how the flags of a CUDA source are read.
func (t *Toolchain) KernelDialect() argv.Dialect {
	return argv.KernelDialectOf(t.IsMSVC(), t.Toolkit.NvccSyntax)
}

// SecretsFile maps each digest in Compiler.Secrets to the value. No action declares it, so no cache gets it.
const SecretsFile = "private/secrets.json"

// SetVariables gives this process the compilers' environment variables. place is a declared file of the repository.
// A remote worker has no SecretsFile, so there the secrets must come from --action_env or the worker's environment.
func (t *Toolchain) SetVariables(place string) {
	SetVariables(slices.Concat(t.Clang.Variables, t.HostCompiler.Environment()))
	if len(t.Clang.Secrets)+len(t.HostCompiler.Secrets) == 0 {
		return
	}
	var values map[string]string
	repository, err := FindRepository(t.Repository+"/"+place, place)
	if err != nil || repository.Read(SecretsFile, &values) != nil {
		return
	}
	for _, secrets := range []map[string]string{t.Clang.Secrets, t.HostCompiler.Secrets} {
		for name, digest := range secrets {
			os.Setenv(name, values[digest])
		}
	}
}

// IsMSVC reports whether the host compiler is cl.exe.
func (t *Toolchain) IsMSVC() bool { return t.HostCompiler.Kind == compilers.KindMSVC }

// UsesClang reports whether clang compiles the device code.
func (t *Toolchain) UsesClang() bool { return t.DeviceCompiler == compilers.Clang }

// Support returns what the device compiler can compile for.
func (t *Toolchain) Support() capability.Support {
	if t.UsesClang() {
		return t.Clang.Support
	}
	return t.Toolkit.Support
}

// Capabilities returns what to compile for where nothing else names an architecture.
func (t *Toolchain) Capabilities() []capability.Capability {
	switch {
	case !t.UsesClang():
		return t.Kernels.Capabilities
	case t.Kernels.Request.Empty(): // A saved configuration may lack the request.
		return t.Kernels.ForClang
	}
	return t.Kernels.Request.Expand(t.Support().Known(), nil)
}

// DeviceProblem returns why the device compiler cannot be used, or nil.
func (t *Toolchain) DeviceProblem() error {
	problem := t.Toolkit.NvccProblem
	if t.UsesClang() {
		problem = t.Clang.Problem
	}
	if problem == "" {
		return nil
	}
	return errors.New(problem)
}
