// This file runs the actions of a split compile that read the source. Package split explains the pieces.

package compile

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/driver/split"
)

// canBeSplit reports whether a compile makes only an object, and no flag asks for the results of its steps.
func canBeSplit(tools *config.Toolchain, r *request.Request) bool {
	return !tools.CompilesWhole && !r.ShowCommands &&
		!slices.ContainsFunc(r.HostFlags, argv.Option.NeedsWholeCompile) &&
		!slices.ContainsFunc(r.DeviceFlags, argv.DeviceOption.NeedsWholeCompile)
}

// Prepare runs the first action of a split compile under nvcc. The argument names the action's outputs.
func (a *Action) Prepare(prepare split.Prepare) (int, error) {
	jobs, canSplit, err := a.wholeCompile("")
	if err != nil {
		return 0, err
	}
	prepare.Source, prepare.Output = a.Source, a.Request.Output
	prepare.OffersEarlyStub = len(prepare.DevicePieces) > 1 && a.Tools.NvccHas("--fdevice-syntax-only")
	if canSplit {
		prepare.Job, prepare.CheckHeaders = jobs[0], a.Headers.Do
	}
	status, err := prepare.Run()
	return status, errors.Join(err, run.CreateIfMissing(a.Headers.UnusedList))
}

// HostCode runs the action of a split compile that compiles the host code.
func (a *Action) HostCode(pieces []string, output string) (status int, err error) {
	host := split.Host{Object: a.Request.Output, UsesClang: a.Tools.UsesClang(), Pieces: pieces, Output: output}
	// The action writes its object under another name, so the name must not matter to the compiler.
	needsName := !run.IsShellSafe(host.Object) || slices.ContainsFunc(a.Request.HostFlags, argv.Option.UsesOutputName)
	jobs, canSplit, err := a.wholeCompile("")
	if err != nil || !canSplit || needsName {
		status, err = 0, host.Decline() // Another action reports the error.
	} else {
		host.Jobs = jobs
		host.CheckHeaders = func() error {
			dependencies := run.DependencyFile{Path: a.Headers.DependencyFile, Target: "object"}
			if err := dependencies.Merge(jobs[0].Scratch, split.HostDependencies, a.Tools.ToolkitDir()); err != nil {
				return err
			}
			return a.Headers.Do()
		}
		status, err = host.Run()
	}
	if host.UsesClang {
		return status, errors.Join(err, run.CreateIfMissing(a.Headers.UnusedList))
	}
	// Under nvcc the code comes from the pieces. The source is an input only so that warnings can quote it.
	return status, errors.Join(err, a.Headers.AddSourceToUnused())
}

// ClangPTX runs the first action of a split compile under clang, for one architecture. Only the action that has a
// stamp file to write fails at an error in the source, so that the error is shown once.
func (a *Action) ClangPTX(ptx split.PTX, arch, stamp string) (status int, err error) {
	reports := stamp != ""
	jobs, canSplit, err := a.wholeCompile(ptx.Output)
	if canSplit {
		source := split.Source{Job: jobs[0], Arch: arch, CheckHeaders: a.Headers.Do, ReportsErrors: reports}
		status, err = ptx.FromSource(source)
	} else if err == nil || !reports {
		err = ptx.FallBack()
	}
	if reports {
		err = errors.Join(err, run.CreateIfMissing(stamp))
	}
	return status, errors.Join(err, run.CreateIfMissing(a.Headers.UnusedList))
}

// CheckSplitting has the device compiler plan the compile of an empty source. If that plan cannot be split, it sets
// tools.CompilesWhole and prints a note, once for the build and not for each source.
func CheckSplitting(tools *config.Toolchain, output string) {
	known := tools.Support().Known()
	if tools.IsMSVC() || len(known) == 0 || config.LinkToolkitOf(tools.Repository) != nil {
		return
	}
	r := &request.Request{Archs: request.Archs{FromTarget: known[len(known)/2].String()}}
	source := path.Join(run.ScratchFor(output), "empty.cu")
	c, err := request.CompileOf(r, source, output, false)
	if err != nil {
		return
	}
	jobs, err := Kernels(tools, c)
	if err != nil {
		return
	}
	jobs[0].Files[source] = ""
	if reason := split.Check(jobs[0], tools.UsesClang()); reason != nil {
		tools.CompilesWhole = true
		fmt.Fprint(os.Stderr, split.Note("CUDA sources are", reason))
	}
}
