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

// DryRun returns the commands that a job's compiler would run, with variables not expanded. Call Prepare first.
func (j *Job) DryRun(supervisor *process.Supervisor, flag string) ([][]string, error) {
	// With threads, nvcc would send each step's messages to a file.
	args := slices.DeleteFunc(slices.Concat([]string{flag}, j.Args), func(arg string) bool {
		return strings.HasPrefix(arg, "--threads=")
	})
	var text strings.Builder
	status, err := supervisor.Run(j.Program, args, j.Env(), &text, &text)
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
