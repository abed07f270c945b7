package nvcc

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// addGccSide passes on the flags of a gcc or clang host.
func addGccSide(job *run.Job, tools *config.Toolchain, c *request.Compile) error {
	var forHost []string
	for _, option := range c.HostFlags {
		switch {
		case option.Is("-D") || option.Begins("-std="): // These follow.
		case option.Is("-U"):
			forHost = append(forHost, "-U"+macroName(option.Value))
		case option.Is("-include"):
			// Not for the host: it would include the file again in the code that nvcc has preprocessed.
			header := option.Value
			if !run.IsPlain(header) {
				header = job.Including(".h", header)
			}
			job.Add("-include", header)
		case option.IsSharedWithNvcc():
			job.Add(option.Name)
		case option.Is("-funsigned-char", "-fsigned-char"):
			job.Add("-Xcudafe", "--"+strings.TrimSuffix(option.Name[2:], "-char")+"_chars")
			forHost = append(forHost, option.Name)
		case option.ChangesLayout():
			return request.Refuse(option.Name,
				"it changes how types are laid out, and nvcc cannot apply it to device code.")
		case option.MakesNoCode():
			return request.Refuse(option.Name, "under nvcc a CUDA source can only be compiled or preprocessed.")
		default:
			forHost = append(forHost, option.Words...)
		}
	}
	for _, definition := range finalDefinitions(c.HostFlags) {
		if run.IsPlain(definition) {
			job.Add("-D" + definition)
		} else {
			forHost = append(forHost, "-D"+definition)
		}
	}
	standard := argv.LastStandard(c.HostFlags)
	if standard != "" {
		job.Add("-std=" + isoName(standard))
		if strings.HasPrefix(standard, "gnu") {
			forHost = append(forHost, "-std="+standard)
		}
	}
	if c.DependencyFlag != "" {
		forHost = append(forHost, c.DependencyFlag)
		collectDependencies(job, tools, c)
	}
	PassToHost(job, slices.Concat(forHost, tools.IncludeFlags(), []string{"-iquote", "."}))
	return nil
}

// collectDependencies merges the lists that nvcc's preprocessor runs leave in the scratch directory.
// Unlike nvcc's own -MD, this works in every release.
func collectDependencies(job *run.Job, tools *config.Toolchain, c *request.Compile) {
	// The last run of the host compiler leaves a list of intermediate files beside the output.
	job.Then(run.Remove(c.UsualDependencyPath()))
	job.Then(run.MergeDependencies{
		Into:       c.Dependencies,
		Scratch:    job.Scratch,
		Pattern:    "*.cpp[0-9].d",
		ToolkitDir: tools.ToolkitDir(),
	})
}

func macroName(definition string) string {
	name, _, _ := strings.Cut(definition, "=")
	return name
}

// finalDefinitions returns the last word on each macro that ends up defined, since nvcc reorders -D and -U.
func finalDefinitions(options []argv.Option) []string {
	var names []string
	last := map[string]argv.Option{}
	for _, option := range options {
		if !option.Is("-D", "-U") {
			continue
		}
		name := macroName(option.Value)
		if option.Is("-D") && !slices.Contains(names, name) {
			names = append(names, name)
		}
		last[name] = option
	}
	var definitions []string
	for _, name := range names {
		if last[name].Is("-D") {
			definitions = append(definitions, last[name].Value)
		}
	}
	return definitions
}

// isoName returns the one spelling of a language standard that nvcc knows.
var isoName = strings.NewReplacer(
	"gnu++", "c++", "98", "03", "0x", "11", "1y", "14", "1z", "17", "2a", "20", "2b", "23").Replace

// PassToHost hands arguments to the host compiler. nvcc splits them at commas and runs them
// through a shell, so all but plain ones travel in response files.
func PassToHost(job *run.Job, args []string) {
	respond := func(args []string) string { return "@" + job.File(".rsp", argv.GccResponse(args)) }
	if argv.TotalLength(args) > run.LongestCommand {
		job.Add("-Xcompiler", respond(args))
		return
	}
	var words []string
	for len(args) > 0 {
		count := 1
		if run.IsPlain(args[0]) && args[0] != "" {
			words = append(words, args[0])
		} else {
			for count < len(args) && !run.IsPlain(args[count]) {
				count++
			}
			words = append(words, respond(args[:count]))
		}
		args = args[count:]
	}
	job.Add("-Xcompiler", strings.Join(words, ","))
}
