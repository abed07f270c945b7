// Package run describes the programs that an action runs, and runs them.
package run

import (
	"fmt"
	"strings"

	"cuda_configure/go/internal/base/digest"
	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/argv"
)

// Job is one program run, with what has to be done around it.
type Job struct {
	Program string
	Args    []string
	// Scratch is a private directory that lasts as long as the job.
	Scratch string
	// Files are written, and Links are made, before the run.
	Files map[string]string
	Links map[string]string
	// Filter, if set, edits what the program prints.
	Filter func(messages string) string
	// MessagesOnStdout is set for cl.exe, which prints its messages there and not on standard error.
	MessagesOnStdout bool
	// RepeatsDiagnostics is set for a compiler that reads its source several times, and so repeats its diagnostics.
	RepeatsDiagnostics bool
	// Explain, if set, returns the way out of a failure with some messages, or nil.
	Explain func(messages string) error
	// TryFirst, if set, is tried first.
	TryFirst Attempt
	// Investigate, if set, is given the messages of a failure while the scratch directory lasts.
	Investigate Investigation
	// Reword, if set, is the last to edit the messages.
	Reword func(messages string) string
	// After is done in order, once the program has succeeded.
	After []Step
}

// Attempt is another way to do what a job's program would.
type Attempt func(*process.Supervisor) (Outcome, error)

// Investigation returns a failed program's messages, with more that it has found out.
type Investigation func(supervisor *process.Supervisor, messages string) string

// Outcome is that of an Attempt. Unless it is done, the program is run after all.
type Outcome struct {
	Done     bool
	Status   int
	Messages string
}

// Step is work on a job's results.
type Step interface{ Do() error }

// NewJob returns a job without arguments.
func NewJob(program, output string) *Job {
	return &Job{Program: program, Scratch: ScratchFor(output), Files: map[string]string{}, Links: map[string]string{}}
}

// ScratchFor names the scratch directory after the output, because nvcc writes the names of its intermediate files
// into objects.
func ScratchFor(output string) string {
	if !IsShellSafe(output) || output == "" || strings.HasPrefix(output, "/dev/") {
		return "cudacc-" + digest.Short(output) + ".tmp"
	}
	return output + ".cudacc.tmp"
}

// IsShellSafe reports whether text passes through nvcc's lists and its shell unchanged.
func IsShellSafe(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !isAlphanumeric && !strings.ContainsRune("_-+=./:@~", r)
	})
}

// Next returns a job that follows this one, in its scratch directory.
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

// IncludeWrapper adds a file that only includes another, whose name a tool could not take.
func (j *Job) IncludeWrapper(extension, included string) string {
	return j.File(extension, `#include "`+included+"\"\n")
}

// Link gives a file a plain name in the scratch directory.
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
