// Package run runs compilers and linkers. A Job is one command, with the files that it needs in a scratch directory,
// the edits of its messages, and the steps that follow it.
package run

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/base/digest"
	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/argv"
)

// Job is one run of a program, with the work before and after it.
type Job struct {
	Program string
	Args    []string
	// Scratch is a private directory that lasts as long as the job.
	Scratch string
	// Files and Links are made before the run. They map a path to its content or its target.
	Files map[string]string
	Links map[string]string
	// Filters edit the program's messages, in order.
	Filters []func(messages string) string
	// MessagesOnStdout is set for cl.exe, which prints its messages there and not on standard error.
	MessagesOnStdout bool
	// Explain, if set, returns advice on the messages of a failure, or nil.
	Explain func(messages string) error
	// TryFirst, if set, may do the job's work in place of the program.
	TryFirst func(*process.Supervisor) (Outcome, error)
	// Investigate, if set, adds to the messages of a failure while the scratch directory still exists.
	Investigate func(supervisor *process.Supervisor, messages string) string
	// After is done in order, once the program has succeeded.
	After []Step
	// WriteDependencies is the step among After that writes the dependency file, if there is one.
	WriteDependencies Step
}

// Outcome is the result of Job.TryFirst. Unless Done is set, the job's program is run.
type Outcome struct {
	Done     bool
	Status   int
	Messages string
}

// Step is work on a job's results.
type Step func() error

// NewJob returns a job without arguments.
func NewJob(program, output string) *Job {
	return &Job{Program: program, Scratch: ScratchFor(output), Files: map[string]string{}, Links: map[string]string{}}
}

// ScratchFor returns the scratch directory for an output. The name is not random, because nvcc writes the names of its
// intermediate files into objects.
func ScratchFor(output string) string {
	if !IsShellSafe(output) || output == "" || strings.HasPrefix(output, "/dev/") {
		return "cudacc-" + digest.Short(output) + ".tmp"
	}
	return output + ".cudacc.tmp"
}

// IsShellSafe reports whether text survives nvcc, which splits values at commas and runs commands through a shell.
func IsShellSafe(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !isAlphanumeric && !strings.ContainsRune("_-+=./:@~", r)
	})
}

// Next returns a job to run after this one, in the same scratch directory.
func (j *Job) Next(program string) *Job {
	return &Job{Program: program, Scratch: j.Scratch, Files: j.Files, Links: map[string]string{}}
}

// Add appends arguments.
func (j *Job) Add(args ...string) { j.Args = append(j.Args, args...) }

// Then appends a step.
func (j *Job) Then(step Step) { j.After = append(j.After, step) }

// File adds a file to the scratch directory, and returns its path.
func (j *Job) File(extension, content string) string {
	name := fmt.Sprintf("%s/%d%s", j.Scratch, len(j.Files), extension)
	j.Files[name] = content
	return name
}

// IncludeWrapper adds a file that only includes another, and returns its path. It replaces a name that a tool would
// misread.
func (j *Job) IncludeWrapper(extension, included string) string {
	return j.File(extension, `#include "`+included+"\"\n")
}

// Link adds a symbolic link to the scratch directory, and returns its path.
func (j *Job) Link(name, target string) string {
	link := j.Scratch + "/" + name
	j.Links[link] = target
	return link
}

const (
	// MaxCommandLength stays well below the 128 KiB that Linux allows the one argument of `sh -c`.
	MaxCommandLength = 60_000
	// longestWindowsCommand leaves room below CreateProcess's 32,767 characters for the program's name and quoting.
	longestWindowsCommand = 16_000
)

// AddForGcc adds arguments of gcc or clang, through a response file if they are too many.
func (j *Job) AddForGcc(args []string) {
	if argv.TotalLength(args) > MaxCommandLength {
		args = []string{"@" + j.File(".rsp", argv.GccResponse(args))}
	}
	j.Add(args...)
}

// AddForCl is AddForGcc for cl.exe.
func (j *Job) AddForCl(args []string) {
	if argv.TotalLength(args) > longestWindowsCommand {
		args = []string{"@" + j.File(".rsp", argv.ClResponse(args))}
	}
	j.Add(args...)
}
