package driver

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path"
	"strings"
)

// Job is one program run, with what has to be done around it.
type Job struct {
	Program string
	Args    []string
	// Scratch is a private directory that lasts as long as the job. Its name follows from the
	// output's, because nvcc writes the names of its intermediate files into objects.
	Scratch string
	// Files are written, and Links are made, before the run.
	Files map[string]string
	Links map[string]string
	// Rewrite, if set, edits the program's messages. With MergeOutput they include its standard output.
	Rewrite     func(string) string
	MergeOutput bool
	// IfAskedFor is a flag that is too dear to pass always. A run that fails and names it is repeated with it.
	IfAskedFor string
	// Finish runs after success.
	Finish func() error
}

// Site is where a job finds its tools.
type Site struct {
	*Config
	// Toolkit is the directory that holds the virtual root.
	Toolkit string
}

func (s Site) root(below string) string { return path.Join(s.Toolkit, "cuda", below) }

func (s Site) libraries() string { return path.Join(s.Toolkit, cmp.Or(s.LibraryRoot, "cuda"), "lib") }

// includeFlags come last, so that a user's own Thrust is found before the toolkit's.
func (s Site) includeFlags() []string {
	return []string{"-isystem", s.root("include"), "-isystem", s.Toolkit, "-isystem", s.Toolkit + "/fallback"}
}

// isPlain reports whether text passes through nvcc's lists and its shell unchanged.
func isPlain(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		isAlphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !isAlphanumeric && !strings.ContainsRune("_-+=./:@~", r)
	})
}

func digest(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func newJob(program, output string) *Job {
	scratch := output + ".tmp"
	if !isPlain(output) || output == "" || strings.HasPrefix(output, "/dev/") {
		scratch = "cudacc-" + digest(output) + ".tmp"
	}
	return &Job{Program: program, Scratch: scratch, Files: map[string]string{}, Links: map[string]string{}}
}

func (j *Job) add(args ...string) { j.Args = append(j.Args, args...) }

// file adds a file to the scratch directory, and returns its path.
func (j *Job) file(extension, content string) string {
	name := fmt.Sprintf("%s/%d%s", j.Scratch, len(j.Files), extension)
	j.Files[name] = content
	return name
}

// link gives a file a plain name in the scratch directory.
func (j *Job) link(name, target string) string {
	j.Links[j.Scratch+"/"+name] = target
	return j.Scratch + "/" + name
}

// then adds a step to Finish.
func (j *Job) then(step func() error) {
	earlier := j.Finish
	j.Finish = func() error {
		if earlier != nil {
			if err := earlier(); err != nil {
				return err
			}
		}
		return step()
	}
}

// longestCommand stays well below the 128 KiB that Linux allows the one argument of `sh -c`.
const longestCommand = 60_000

// addOrRespond adds arguments, through a response file if they are too many.
func (j *Job) addOrRespond(args []string) {
	if totalLength(args) > longestCommand {
		args = []string{"@" + j.file(".rsp", gccResponse(args))}
	}
	j.add(args...)
}

// useWholeToolkit replaces the include directories of the repository's targets, which in a sandbox
// hold only the declared headers, by the whole one. Headers find their neighbours only there.
func (s Site) useWholeToolkit(k *kernel) {
	repository := path.Dir(s.Toolkit)
	for i, o := range k.host {
		dir := path.Clean(o.value)
		if !s.msvc() && (o.name == "-isystem" || o.name == "-I") && path.Base(dir) == "include" && hasAnyPrefix(dir, repository+"/cuda/", repository+"/cccl/") {
			k.host[i] = split([]string{"-isystem", s.root("include")})[0]
		}
	}
}
