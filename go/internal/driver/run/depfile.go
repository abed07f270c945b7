// This file reads and writes dependency files, the .d files that list the headers of a compile.

package run

import (
	"errors"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
)

// DependencyFile is the make rule that tells Bazel which files a compile read.
type DependencyFile struct {
	Path, Target string
	// Extra are files to list although no compiler read them.
	Extra []string
}

// MergeDependencies adds the step that merges the dependency files of the host and device passes, whose names in the
// scratch directory match glob. It leaves out the toolkit's headers, whose digest is already an input of the action.
func (j *Job) MergeDependencies(glob string, into DependencyFile, toolkitDir string) {
	j.WriteDependencies = func() error { return into.Merge(j.Scratch, glob, toolkitDir) }
	j.Then(j.WriteDependencies)
}

// Merge is the step that MergeDependencies adds.
func (d DependencyFile) Merge(scratch, glob, toolkitDir string) error {
	rules, err := ReadFiles(scratch, func(name string) bool {
		matches, _ := path.Match(glob, name)
		return matches
	})
	if err != nil {
		return err
	}
	var files []string
	for _, name := range slices.Sorted(maps.Keys(rules)) {
		files = append(files, Prerequisites(string(rules[name]))...)
	}
	if len(files) == 0 {
		// An empty list would hide every later edit of a header.
		return errors.New("the compiler did not list the headers that it read; " +
			"remove any flag that moves or suppresses that list, such as -Wp,-MD")
	}
	var rule strings.Builder
	rule.WriteString(escapeForMake.Replace(d.Target) + ":")
	seen := map[string]bool{}
	for _, file := range append(files, d.Extra...) {
		if !seen[file] && !argv.HasAnyPrefix(strings.TrimPrefix(file, "./"), toolkitDir+"/", scratch+"/") {
			seen[file] = true
			rule.WriteString(" \\\n " + escapeForMake.Replace(file))
		}
	}
	return os.WriteFile(d.Path, []byte(rule.String()+"\n"), 0o666)
}

var escapeForMake = strings.NewReplacer(" ", `\ `, "$", "$$", "#", `\#`)

// Prerequisites returns the files of a make rule.
func Prerequisites(rule string) []string {
	const escapedBlank = "\x00"
	rule = strings.NewReplacer("\\\r\n", " ", "\\\n", " ", `\ `, escapedBlank, "$$", "$", `\#`, "#").Replace(rule)
	var files []string
	for line := range strings.Lines(rule) {
		// The target is everything before the colon. Compilers do not always escape the blanks in it.
		_, prerequisites, _ := strings.Cut(line+" ", ": ")
		for word := range strings.FieldsSeq(prerequisites) {
			files = append(files, strings.ReplaceAll(word, escapedBlank, " "))
		}
	}
	return files
}
