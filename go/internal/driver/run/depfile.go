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
	// Extra are files that cudacc read itself.
	Extra []string
}

// MergeDependencies writes one dependency file from those that the host and device passes left in a scratch directory.
// It leaves out the toolkit's headers, which the toolkit's identity answers for.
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
		// All before the colon is the target, in which compilers do not always escape blanks.
		_, prerequisites, _ := strings.Cut(line+" ", ": ")
		for word := range strings.FieldsSeq(prerequisites) {
			files = append(files, strings.ReplaceAll(word, escapedBlank, " "))
		}
	}
	return files
}
