// Package backend defines the interface through which cudaconf configures CUDA and SYCL, its two back ends.
//
// A back end fills one generated repository, from the user's settings and the machine. It is used at three times:
//
//   - Ahead of time, codegen calls Describe, Off and Bazelrc. From them it writes the repository rule's attributes,
//     the repository that is used while the back end is off, cuda.bazelrc and the reference pages.
//   - At fetch time the repository rule runs `cudaconf generate`, which calls Configure, and then Plan on the result.
//     The commands `detect` and `substitutions` do the same, but only print the result.
//   - `cudaconf doctor` calls Configure and then Examine, for every back end.
//
// To add one, implement Backend in a package below this one, and list it in package registry. It also needs a
// repository rule with its templates, and a package below driver if cudacc is to run its compiler.
package backend

import (
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/repo"
	"cuda_configure/go/internal/settings"
)

// Backend has no state: the results of a run are in the Configuration that it returns.
type Backend interface {
	// Describe returns the same description on every machine.
	Describe() Description

	// Off plans the repository for builds that do not use the back end. It has the substitutions of any other plan,
	// so that the same templates load. It must not depend on the machine and has no Links: it is checked in, and
	// the repository rule applies it without cudaconf.
	Off(system host.OS) *repo.Plan

	// Bazelrc returns the back end's sections of cuda.bazelrc, for the usual name of its repository.
	Bazelrc() []string

	// Configure finds the tools and checks that they fit together.
	//
	// It always returns a configuration, and never prints: whatever is wrong becomes a diagnostic. It reaches the
	// machine only through Request.Machine, which records what to watch and may be a tree where nothing can run.
	// It reads only the variables of Description.Declared, since no other one refetches the repository. A mistake
	// in another back end's settings must not affect it.
	Configure(request Request) Configuration
}

// Description holds the fixed facts about a back end.
type Description struct {
	// Name is one lower-case word. It is the flag that selects the back end (--sycl), and starts the names of its
	// repository rule (sycl_configure) and of its constants in generated.bzl (SYCL_VARIABLES).
	Name string
	// Title is the name in prose.
	Title string
	// OffPlanFile is where the plans of Off are checked in, from the root of the sources.
	OffPlanFile string
	// Settings each become an attribute of the repository rule, and a row of docs/settings.md.
	Settings []*settings.Variable
	// Switch is the setting that turns the back end on.
	Switch *settings.Variable
	// Hints are variables of other tools that may lead to an install.
	Hints []string
	// Declared names every variable that Configure reads.
	Declared []string
}

// Request is the input of Configure.
type Request struct {
	Machine *host.Machine
	Input   settings.Input
	// ForBuilding is set if builds will use the result. Configure must then compute digests of the tools, for the
	// actions' cache keys. That reads all of the tools' files, so the other commands skip it.
	ForBuilding bool
	// Templates is a file with the user's templates. They may replace the tools' files, so the digests cover them too.
	Templates string
	// DeviceCompiler is nvcc or clang, as the build's flags choose. It is set only for the doctor.
	DeviceCompiler string
	// Cudacc is the path of the cudacc program, for trial compiles.
	Cudacc string

	// The remaining fields choose saved or pinned tools. A back end that has neither ignores them.

	// SavedFile is a configuration from `cudaconf save`.
	SavedFile string
	// LockFile pins the tools. Bazel has unpacked them in Archives, and those of a cross build in CrossArchives.
	LockFile, Archives, CrossArchives string
	// DeclaredName is the name that the repository was declared with, and the prefix of the names of the pinned
	// libraries' repositories. Under Bzlmod, the root module may use another name, which is Input.Repository.
	DeclaredName string
	// Directory is where the repository will be, if that is known.
	Directory string
}

// Configuration is what one run of Configure found. Every method works after a failure too.
type Configuration interface {
	// Advice returns the notes and warnings. Each fetch prints them, so each must be something the user can act on.
	Advice() diag.List

	// Errors returns what is certain to stop a build that uses the back end with no further flag. An error that
	// stops only some builds, such as a missing library, is left out: Plan gives it to the targets that it breaks.
	Errors() diag.List

	// Failed reports whether no build can work, whatever its flags. Errors is then not empty.
	Failed() bool

	// Summary returns what `cudaconf detect` prints as JSON. Its keys stay the same across releases.
	// It may change the configuration, so it must be called last.
	Summary() any

	// Plan returns the repository. After a failure the repository still loads, so that queries and the doctor work,
	// and its targets report the errors.
	Plan() *repo.Plan

	// Examine does what is too slow for a fetch or of no use to a build, such as compiling a kernel and listing the
	// devices. It may change the configuration, so it must be called last. It returns nil if the back end is neither
	// switched on nor installed. registry.Default never returns nil.
	Examine() *Findings
}
