// This file handles cl.exe as nvcc's host compiler.

package nvcc

import (
	"path"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// addClFlags adds the host compiler's flags to an nvcc job, where that compiler is cl.exe.
func addClFlags(job *run.Job, tools *config.Toolchain, c *request.Compile) error {
	if c.Relocatable {
		return request.Refuse("rdc", "cudacc has no device link for Windows.").
			WithFix("Keep each kernel and the device functions that it calls in one source.")
	}
	if tools.NvccHas("--use-local-env") {
		job.Add("--use-local-env") // Otherwise nvcc runs vcvars64.bat, which overrides the toolchain's variables.
	}
	var forHost []string
	standard, runtime := "", ""
	for _, option := range c.HostFlags {
		switch {
		case option.Is("-include"):
			job.Add("-include", job.IncludeWrapper(".h", option.Value))
		case option.Begins("-std:", "-std="):
			standard = option.Name[len("-std:"):]
		case option.Is("-E"): // addPhase gives this to nvcc.
		case option.Is("-MDd", "-MTd", "-MD", "-MT"):
			runtime = option.Name // Kept out of the response file: nvcc adds its own choice unless it sees one.
		case option.Is("-showIncludes"):
			filter := includeFilter{[]string{tools.ToolkitDir(), job.Scratch}, c.Dependencies.Extra}
			job.Filters, job.MessagesOnStdout = append(job.Filters, filter.Apply), true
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

// includeFilter edits the output of /showIncludes, from which Bazel learns the headers that a compile read. It lists
// each header once, although nvcc runs cl.exe several times.
type includeFilter struct {
	// hiddenDirs are left out, since Bazel would call their files undeclared: the toolkit, and the scratch directory.
	hiddenDirs []string
	// extra are added to the list. They are files that cudacc read itself.
	extra []string
}

const includeNote = "Note: including file:"

func (f includeFilter) Apply(output string) string {
	var kept strings.Builder
	for _, file := range f.extra {
		kept.WriteString(includeNote + " " + file + "\r\n")
	}
	seen, localNote := map[string]bool{}, f.noteIn(output)
	for line := range strings.Lines(output) {
		text, isInclude := strings.CutPrefix(line, localNote)
		name := normalPath(text)
		// cl.exe also prints the name of each source that it compiles.
		isSourceName := !isInclude && !strings.Contains(name, " ") && argv.HasAnySuffix(name, ".cu", ".cc", ".cpp")
		if isSourceName || isInclude && (seen[name] || f.hides(name)) {
			continue
		}
		seen[name] = true
		if isInclude {
			line = includeNote + text // In English, since Bazel recognises only some languages.
		}
		kept.WriteString(line)
	}
	return kept.String()
}

// noteIn returns includeNote in the language of this cl.exe. It looks for the line of cuda_runtime.h, which nvcc
// includes in every source.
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
