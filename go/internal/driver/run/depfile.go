// This file reads and writes dependency files, the .d files that list the headers of a compile.

package run

import (
	"errors"
	"os"
	"path"
	"strings"

	"cuda_configure/go/internal/driver/argv"
)

// DependencyFile is the make rule that tells Bazel which files a compile read.
type DependencyFile struct {
	Path, Target string
	// Extra are files to list although no compiler read them.
	Extra []string
}

// MergeDependencies is a step that merges the dependency files of the host and device passes, which match Pattern in
// Scratch. It leaves out the toolkit's headers, whose digest is already an input of the action.
type MergeDependencies struct {
	Into                         DependencyFile
	Scratch, Pattern, ToolkitDir string
}

// Do implements Step.
func (m MergeDependencies) Do() error {
	entries, err := os.ReadDir(m.Scratch)
	if err != nil {
		return err
	}
	var files []string
	for _, entry := range entries {
		matched, _ := path.Match(m.Pattern, entry.Name())
		if !matched {
			continue
		}
		text, err := os.ReadFile(m.Scratch + "/" + entry.Name())
		if err != nil {
			return err
		}
		files = append(files, Prerequisites(string(text))...)
	}
	if len(files) == 0 {
		// An empty list would hide every later edit of a header.
		return errors.New("the compiler did not list the headers that it read; " +
			"remove any flag that moves or suppresses that list, such as -Wp,-MD")
	}
	var rule strings.Builder
	rule.WriteString(escapeForMake.Replace(m.Into.Target) + ":")
	seen := map[string]bool{}
	for _, file := range append(files, m.Into.Extra...) {
		if !seen[file] && !argv.HasAnyPrefix(strings.TrimPrefix(file, "./"), m.ToolkitDir+"/", m.Scratch+"/") {
			seen[file] = true
			rule.WriteString(" \\\n " + escapeForMake.Replace(file))
		}
	}
	return os.WriteFile(m.Into.Path, []byte(rule.String()+"\n"), 0o666)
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
