package nvcc

import (
	"path"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// addClSide passes on the flags of cl.exe.
func addClSide(job *run.Job, tools *config.Toolchain, c *request.Compile) error {
	if c.Relocatable {
		return request.Refuse("rdc", "cudacc has no device link for Windows.").
			WithFix("Keep each kernel and the device functions that it calls in one source.")
	}
	if tools.NvccHas("--use-local-env") {
		job.Add("--use-local-env") // Or nvcc would run vcvars64.bat, over the toolchain's variables.
	}
	var forHost []string
	standard, runtime := "", ""
	for _, option := range c.HostFlags {
		switch {
		case option.Is("-include"):
			job.Add("-include", job.IncludeWrapper(".h", option.Value))
		case option.Begins("-std:", "-std="):
			standard = option.Name[len("-std:"):]
		case option.Is("-E"): // It is nvcc's phase.
		case option.Is("-MDd", "-MTd", "-MD", "-MT"):
			runtime = option.Name // In sight of nvcc, which otherwise adds its own choice.
		case option.Is("-showIncludes"):
			job.Filter = includeFilter{[]string{tools.ToolkitDir(), job.Scratch}, c.Dependencies.Extra}.Apply
			job.MessagesOnStdout = true
			forHost = append(forHost, option.Words...)
		default:
			forHost = append(forHost, option.Words...)
		}
	}
	if standard == "c++latest" {
		return request.Refuse("/std:c++latest", "nvcc has no such standard.").WithFix("Name one, such as /std:c++20.")
	}
	if err := addStandard(job, tools, standard); err != nil {
		return err
	}
	if runtime != "" {
		job.Add("-Xcompiler", runtime)
	}
	// nvcc runs cl.exe through cmd.exe, whose quoting and 8,191 characters a response file avoids.
	forHost = append(forHost, "/I"+tools.InToolkit("include"), "/I"+tools.ToolkitDir(), "/I.")
	job.Add("-Xcompiler", "@"+job.File(".rsp", argv.ClResponse(forHost)))
	return nil
}

// includeFilter keeps each header that /showIncludes lists once.
type includeFilter struct {
	// hiddenDirs hold files that Bazel would take for undeclared ones: the toolkit's, and nvcc's intermediate ones.
	hiddenDirs []string
	// further are files that cudacc read itself.
	further []string
}

const includeNote = "Note: including file:"

func (f includeFilter) Apply(output string) string {
	var kept strings.Builder
	for _, file := range f.further {
		kept.WriteString(includeNote + " " + file + "\r\n")
	}
	seen, localNote := map[string]bool{}, f.noteIn(output)
	for line := range strings.Lines(output) {
		text, isInclude := strings.CutPrefix(line, localNote)
		name := normalPath(text)
		// cl.exe names each file that it reads.
		isSourceName := !isInclude && !strings.Contains(name, " ") && argv.HasAnySuffix(name, ".cu", ".cc", ".cpp")
		if isSourceName || isInclude && (seen[name] || f.hides(name)) {
			continue
		}
		seen[name] = true
		if isInclude {
			line = includeNote + text // Bazel knows only some languages.
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// noteIn returns how cl.exe starts such a line in its own language. nvcc includes cuda_runtime.h in every source.
func (f includeFilter) noteIn(output string) string {
	for line := range strings.Lines(output) {
		end := strings.LastIndex(line, ": ") + 1
		name := normalPath(line[end:])
		if end > 0 && path.Base(name) == "cuda_runtime.h" && f.hides(name) {
			return line[:end]
		}
	}
	return includeNote
}

func normalPath(file string) string {
	return strings.ToLower(path.Clean(strings.ReplaceAll(strings.TrimSpace(file), `\`, "/")))
}

func (f includeFilter) hides(name string) bool {
	for _, dir := range f.hiddenDirs {
		if strings.Contains(name, strings.ToLower(dir)+"/") {
			return true
		}
	}
	return false
}
