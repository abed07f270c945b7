// This file runs jobs in their scratch directories.

package run

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"cuda_configure/go/internal/base/process"
)

// Prepare makes a job's scratch directory, with its Files and Links.
func (j *Job) Prepare() error {
	if err := os.MkdirAll(j.Scratch, 0o777); err != nil {
		return err
	}
	for name, content := range j.Files {
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			return err
		}
	}
	for name, target := range j.Links {
		absolute, err := filepath.Abs(target)
		if err != nil {
			return err
		}
		if err := os.Symlink(absolute, name); err != nil {
			return err
		}
	}
	return nil
}

// Env returns the environment variables that a job adds to those of this process.
func (j *Job) Env() []string { return TemporaryFilesIn(j.Scratch) }

// TemporaryFilesIn returns the variables that keep temporary files in a scratch directory.
// nvcc names them by process id, which sandboxes reuse.
func TemporaryFilesIn(scratch string) []string {
	native := filepath.FromSlash(scratch)
	return []string{"TMPDIR=" + scratch, "TMP=" + native, "TEMP=" + native}
}

// MissingFileError explains why an action may not find a compiler or a file of the toolkit.
func MissingFileError(file string) error {
	return fmt.Errorf("%s is not there. "+
		"If the toolkit or compiler was moved or removed, run `bazel shutdown` and build again. "+
		"If this action runs remotely or under --experimental_use_hermetic_linux_sandbox, "+
		"set CUDA_DECLARE_TOOLKIT=1; a plain cc_library must also depend on "+
		"//cuda:cudart (to link rdc code, //cuda:cudadevrt). "+
		"If the toolkit is under /tmp, which the sandbox hides, move it", file)
}

// Jobs runs jobs that share one scratch directory, and returns the exit status.
func Jobs(jobs []*Job, showCommands bool) (int, error) {
	return InScratch(jobs[0].Scratch, func(supervisor *process.Supervisor) (int, error) {
		for _, job := range jobs {
			if showCommands {
				fmt.Fprintln(os.Stderr, "cudacc:", job.Program, strings.Join(job.Args, " "))
			}
			if status, err := job.complete(supervisor); err != nil || status != 0 {
				return status, err
			}
		}
		return 0, nil
	})
}

// InScratch makes a scratch directory, runs work, and removes the directory, even after an interrupt.
func InScratch(scratch string, work func(*process.Supervisor) (int, error)) (int, error) {
	supervisor := process.Supervise()
	if err := makeScratch(scratch); err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)
	return work(supervisor)
}

// scratchMark is a file in every scratch directory. It shows that a directory left by a killed run may be deleted.
const scratchMark = "made-by-cudacc"

// makeScratch makes an empty scratch directory. It fails if the path holds files that cudacc did not make.
func makeScratch(scratch string) error {
	mark := scratch + "/" + scratchMark
	if _, err := os.Lstat(mark); err == nil {
		if err := os.RemoveAll(scratch); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(scratch, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(scratch)
	if err != nil {
		return err
	}
	if len(entries) > 0 {
		return fmt.Errorf("the directory %s is needed for temporary files, but holds other files; move it", scratch)
	}
	return os.WriteFile(mark, nil, 0o666)
}

func (j *Job) complete(supervisor *process.Supervisor) (int, error) {
	if err := j.Prepare(); err != nil {
		return 0, err
	}
	status, err := j.start(supervisor)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, MissingFileError(j.Program)
	}
	if err != nil || status != 0 {
		return status, err
	}
	return 0, Do(j.After...)
}

// Do runs steps in order, until one fails.
func Do(steps ...Step) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}

// start runs the job's program, or TryFirst in its place, and prints the edited messages.
func (j *Job) start(supervisor *process.Supervisor) (int, error) {
	if j.TryFirst != nil {
		if outcome, err := j.TryFirst(supervisor); err != nil || outcome.Done {
			j.Report(outcome.Status, j.investigated(supervisor, outcome.Status, outcome.Messages))
			return outcome.Status, err
		}
	}
	if j.Filters == nil && j.Explain == nil && j.Investigate == nil {
		return supervisor.Run(j.Program, j.Args, j.Env(), os.Stdout, os.Stderr)
	}
	var messages strings.Builder
	var stdout io.Writer = os.Stdout
	if j.MessagesOnStdout {
		stdout = &messages
	}
	status, err := supervisor.Run(j.Program, j.Args, j.Env(), stdout, &messages)
	j.Report(status, j.investigated(supervisor, status, messages.String()))
	return status, err
}

func (j *Job) investigated(supervisor *process.Supervisor, status int, messages string) string {
	if j.Investigate == nil || status == 0 || status == process.Interrupted {
		return messages
	}
	return j.Investigate(supervisor, messages)
}

// Report prints the edited messages of a job, and advice if the job failed.
func (j *Job) Report(status int, messages string) {
	shown := os.Stderr
	if j.MessagesOnStdout {
		shown = os.Stdout
	}
	edited := messages
	for _, filter := range j.Filters {
		edited = filter(edited)
	}
	fmt.Fprint(shown, edited)
	j.explainFailure(status, messages)
}
