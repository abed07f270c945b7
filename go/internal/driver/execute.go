package driver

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

// Prepare makes a job's scratch directory and the files in it. An empty dir is the current one.
func (j *Job) Prepare(dir string) error {
	if err := os.MkdirAll(filepath.Join(dir, j.Scratch), 0o777); err != nil {
		return err
	}
	for name, content := range j.Files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			return err
		}
	}
	for name, target := range j.Links {
		absolute, err := filepath.Abs(target)
		if err == nil {
			err = os.Symlink(absolute, filepath.Join(dir, name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Env returns the variables that keep a job's temporary files in its scratch directory.
// nvcc names them by process id, which sandboxes reuse.
func (j *Job) Env() []string {
	return []string{"TMPDIR=" + j.Scratch, "TMP=" + filepath.FromSlash(j.Scratch), "TEMP=" + filepath.FromSlash(j.Scratch)}
}

// runJobs runs jobs that share one scratch directory, and removes it however they end.
func runJobs(jobs []*Job, log bool) (int, error) {
	supervisor := process.Supervise()
	scratch := jobs[0].Scratch
	if err := os.RemoveAll(scratch); err != nil { // What a killed run left.
		return 0, err
	}
	defer os.RemoveAll(scratch)
	for _, job := range jobs {
		if log {
			fmt.Fprintln(os.Stderr, "cudacc:", job.Program, strings.Join(job.Args, " "))
		}
		if err := job.Prepare(""); err != nil {
			return 0, err
		}
		status, err := job.run(supervisor)
		if errors.Is(err, fs.ErrNotExist) {
			return 0, fmt.Errorf("%s is not there. If the toolkit or compiler was moved or removed, run `bazel shutdown` and build again. "+
				"If this action runs remotely, set CUDA_DECLARE_TOOLKIT=1 and depend on //cuda:cudart (to link rdc code, //cuda:cudadevrt). If the toolkit is under /tmp, which the sandbox hides, move it", job.Program)
		}
		if err == nil && status == 0 && job.Finish != nil {
			err = job.Finish()
		}
		if err != nil || status != 0 {
			return status, err
		}
	}
	return 0, nil
}

func (j *Job) run(supervisor *process.Supervisor) (int, error) {
	if j.Rewrite == nil && j.IfAskedFor == "" {
		return supervisor.Run(j.Program, j.Args, j.Env(), os.Stdout, os.Stderr)
	}
	var messages strings.Builder
	var stdout, shown io.Writer = os.Stdout, os.Stderr
	if j.MergeOutput {
		stdout, shown = &messages, os.Stdout
	}
	status, err := supervisor.Run(j.Program, j.Args, j.Env(), stdout, &messages)
	text := messages.String()
	if flag := j.IfAskedFor; flag != "" && status != 0 && status != process.Interrupted && strings.Contains(text, strings.TrimPrefix(flag, "--expt-")) {
		j.Args, j.IfAskedFor = append([]string{flag}, j.Args...), ""
		return j.run(supervisor)
	}
	if j.Rewrite != nil {
		text = j.Rewrite(text)
	}
	fmt.Fprint(shown, text)
	return status, err
}
