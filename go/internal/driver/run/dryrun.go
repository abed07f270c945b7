package run

import (
	"fmt"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/argv"
)

// The flags that make a compiler print its commands without running them.
const (
	NvccDryRun  = "--dryrun"
	ClangDryRun = "-###"
)

// DryRunArgs returns a job's arguments with NvccDryRun or ClangDryRun added.
func (j *Job) DryRunArgs(flag string) []string {
	// With threads, nvcc would send each step's messages to a file.
	isThreads := func(arg string) bool { return flag == NvccDryRun && strings.HasPrefix(arg, "--threads=") }
	return slices.DeleteFunc(slices.Concat([]string{flag}, j.Args), isThreads)
}

// DryRun returns the commands that a job's compiler would run, with variables not expanded. Call Prepare first.
func (j *Job) DryRun(supervisor *process.Supervisor, flag string) ([][]string, error) {
	var text strings.Builder
	status, err := supervisor.Run(j.Program, j.DryRunArgs(flag), j.Env(), &text, &text)
	if err != nil {
		return nil, err
	}
	if status != 0 {
		return nil, fmt.Errorf("%s %s failed: %s", j.Program, flag, strings.TrimSpace(text.String()))
	}
	var commands [][]string
	for line := range strings.Lines(text.String()) {
		step, isOfNvcc := strings.CutPrefix(line, "#$ ")
		if words := argv.GccWords(step); len(words) > 0 && (isOfNvcc || strings.HasPrefix(line, ` "`)) {
			commands = append(commands, words)
		}
	}
	return commands, nil
}
