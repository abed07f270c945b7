// This file runs the commands of a plan, and asks a compiler for its plan.

package split

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/run"
)

// errFailed means that a command failed, and that its error is among the runner's messages.
var errFailed = errors.New("a step of the compile failed")

var errInterrupted = errors.New("the compile was interrupted")

// unknownPlanError is the error for a plan that cannot be split.
type unknownPlanError struct{ error }

// runner runs commands one after another, and keeps what they print.
type runner struct {
	supervisor *process.Supervisor
	scratch    string
	messages   bytes.Buffer
	// job, if set, explains a failure.
	job *run.Job
}

// inScratch calls work with a runner in a new scratch directory. It prints the messages if a command failed.
func inScratch(scratch string, work func(r *runner) error) (int, error) {
	return run.InScratch(scratch, func(supervisor *process.Supervisor) (int, error) {
		r := &runner{supervisor: supervisor, scratch: scratch}
		return r.status(work(r))
	})
}

// inScratchOf is inScratch for work on a job, whose files it writes first.
func inScratchOf(job *run.Job, work func(r *runner) error) (int, error) {
	return inScratch(job.Scratch, func(r *runner) error {
		r.job = job
		if err := job.Prepare(); err != nil {
			return err
		}
		return work(r)
	})
}

func (r *runner) status(err error) (int, error) {
	switch {
	case errors.Is(err, errInterrupted):
		return process.Interrupted, nil
	case errors.Is(err, errFailed):
		cmp.Or(r.job, &run.Job{}).Report(1, run.WithoutRepeats(r.messages.String()))
		return 1, nil
	}
	return 0, err
}

func (r *runner) run(env []string, commands ...Command) error {
	for _, command := range commands {
		command = command.edited(strings.NewReplacer(scratchToken, r.scratch+"/").Replace)
		variables := slices.Concat(env, run.TemporaryFilesIn(r.scratch))
		status, err := r.supervisor.Run(command[0], command[1:], variables, &r.messages, &r.messages)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return run.MissingFileError(command[0])
		case err != nil:
			return err
		case status == process.Interrupted:
			return errInterrupted
		case status != 0:
			return errFailed
		}
		// ptxas has been seen to succeed with an empty output, which Bazel would cache.
		if info, err := os.Stat(command.output()); err == nil && info.Size() == 0 && command.is("ptxas") {
			return errors.New("ptxas made an empty file, and gave no reason; build again")
		}
	}
	return nil
}

// speculate runs a command whose result is optional, and reports whether it succeeded. Its messages are dropped.
func (r *runner) speculate(env []string, command Command) bool {
	command = command.edited(strings.NewReplacer(scratchToken, r.scratch+"/").Replace)
	return r.supervisor.Speculate(command[0], command[1:], slices.Concat(env, run.TemporaryFilesIn(r.scratch)))
}

// plan asks a job's compiler what it would run.
func (r *runner) plan(job *run.Job, usesClang bool) (*Plan, error) {
	plan := &Plan{Scratch: job.Scratch, Prepared: slices.Sorted(maps.Keys(job.Files))}
	flag, read := run.ClangDryRun, plan.readClang
	if !usesClang {
		hostCompiler := Command(job.Args).valueOf("-ccbin")
		flag, read = run.NvccDryRun, func(text string) (string, error) { return plan.readNvcc(text, hostCompiler) }
	}
	dry := &runner{supervisor: r.supervisor, scratch: r.scratch}
	if err := dry.run(nil, append(Command{job.Program}, job.DryRunArgs(flag)...)); err != nil {
		r.messages.Write(dry.messages.Bytes())
		return nil, err
	}
	messages, err := read(dry.messages.String())
	if run.HasError(messages) { // Old releases of clang exit with 0 after such an error.
		r.messages.WriteString(messages)
		return nil, errFailed
	}
	if err != nil {
		return nil, unknownPlanError{err}
	}
	r.messages.WriteString(messages)
	return plan, nil
}

// Check returns why the plan of a job's compiler cannot be split, or nil.
func Check(job *run.Job, usesClang bool) (reason error) {
	_, _ = inScratchOf(job, func(r *runner) error {
		_, err := r.plan(job, usesClang)
		if errors.As(err, new(unknownPlanError)) {
			reason = err
		}
		return nil // A real compile reports any other problem.
	})
	return reason
}

// Note returns the message that explains a fallback to whole compiles. what is a subject with its verb: "k.cu is".
func Note(what string, reason error) string {
	const format = "cudacc: note: %s compiled whole, and rebuilds take longer. " +
		"The compiler's plan cannot be split: %v.\n"
	return fmt.Sprintf(format, what, reason)
}
