package driver

import (
	"os"
	"path"
	"strings"
)

// mergeDependencies writes one dependency file from those of the host and device passes.
// It leaves out the toolkit's headers, which Config.ToolkitIdentity answers for.
func (s Site) mergeDependencies(job *Job, k *kernel, pattern string) error {
	entries, err := os.ReadDir(job.Scratch)
	if err != nil {
		return err
	}
	var merged strings.Builder
	merged.WriteString(strings.ReplaceAll(k.depTarget, " ", `\ `) + ":")
	seen := map[string]bool{}
	for _, entry := range entries {
		if matched, _ := path.Match(pattern, entry.Name()); !matched {
			continue
		}
		text, err := os.ReadFile(job.Scratch + "/" + entry.Name())
		if err != nil {
			return err
		}
		for _, file := range prerequisites(string(text)) {
			if !seen[file] && !hasAnyPrefix(strings.TrimPrefix(file, "./"), s.Toolkit+"/", job.Scratch+"/") {
				seen[file] = true
				merged.WriteString(" \\\n " + file)
			}
		}
	}
	// nvcc's last host run leaves a list of intermediate files under the usual name.
	if stray := withoutExtension(k.output) + ".d"; s.Device == Nvcc && stray != k.depFile {
		_ = os.Remove(stray)
	}
	return os.WriteFile(k.depFile, []byte(merged.String()+"\n"), 0o666)
}

// prerequisites returns the files of a make rule, still escaped.
func prerequisites(rule string) []string {
	const escapedBlank = "\x00"
	var files []string
	for word := range strings.FieldsSeq(strings.NewReplacer("\\\r\n", " ", "\\\n", " ", `\ `, escapedBlank).Replace(rule)) {
		if !strings.HasSuffix(word, ":") {
			files = append(files, strings.ReplaceAll(word, escapedBlank, `\ `))
		}
	}
	return files
}
