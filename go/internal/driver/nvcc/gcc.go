// This file handles gcc or clang as nvcc's host compiler.

package nvcc

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/cuda/nvcchelp"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// addGccFlags adds the host compiler's flags to an nvcc job, where that compiler is gcc or clang.
func addGccFlags(job *run.Job, tools *config.Toolchain, c *request.Compile) error {
	forHost := addMacros(job, c.HostFlags) // First, since -imacros headers may test the macros.
	for _, option := range c.HostFlags {
		switch {
		case option.Is("-D", "-U", "-E") || option.Begins("-std="): // These are added elsewhere.
		case option.Is("-include"):
			// This goes to nvcc. The host compiler would include the file again, into code that is already
			// preprocessed.
			header := option.Value
			if !run.IsShellSafe(header) {
				header = job.IncludeWrapper(".h", header)
			}
			job.Add("-include", header)
		case option.IsSharedWithNvcc():
			job.Add(option.Name)
			if option.Is("-Wreorder") { // nvcc does not forward this one.
				forHost = append(forHost, option.Name)
			}
		case option.Is("-imacros"):
			forHost = append(forHost, macrosOfSource(job, `#include "`+option.Value+"\"\n")...)
		case option.CudafeOption() != "":
			job.Add("-Xcudafe", option.CudafeOption())
			forHost = append(forHost, option.Name)
		case option.MakesNoCode():
			return request.Refuse(option.Name, "under nvcc a CUDA source can only be compiled or preprocessed.").
				WithFix("Remove it: Bazel asks for the list of headers itself.")
		default:
			forHost = append(forHost, option.Words...)
		}
	}
	standard := argv.LastStandard(c.HostFlags)
	if err := addStandard(job, tools, standard); err != nil {
		return err
	}
	if strings.HasPrefix(standard, "gnu") {
		forHost = append(forHost, "-std="+standard)
	}
	if c.DependencyFlag != "" {
		forHost = append(forHost, collectDependencies(job, tools, c)...)
	}
	PassToHost(job, slices.Concat(forHost, tools.IncludeFlags(), []string{"-iquote", "."}))
	return nil
}

// refuseHostDeviceMismatch refuses a flag under which host and device code would read the source differently.
func refuseHostDeviceMismatch(c *request.Compile) error {
	option, changes := argv.HostDeviceMismatch(c.HostFlags)
	if changes == "" {
		return nil
	}
	return request.Refuse(option.String(), "it changes %s, and nvcc cannot apply it to device code.", changes).
		WithFix("Remove it from this target, and move the code that needs it to a cc_library.")
}

// withoutHostLTO removes -flto, so that nvcc's objects hold machine code. Each has inline assembly with the same label,
// which would clash under link-time optimisation, and the device link must be able to read their sections.
func withoutHostLTO(c *request.Compile) error {
	if slices.ContainsFunc(c.HostFlags, argv.Option.AsksForThinLinkBitcode) {
		return nil
	}
	if option, ok := argv.NeedsHostLTO(c.HostFlags); ok {
		const reason = "it needs link-time optimisation of host code, and nvcc's objects cannot take part in that."
		return request.Refuse(option.String(), reason).
			WithFix("Build with %s, or remove it from this target and move the code that needs it to a cc_library.",
				bazelrc.WithClang)
	}
	if argv.AsksForHostLTO(c.HostFlags) { // Without -flto, -fwhole-program would hide every symbol of the object.
		c.Take(argv.Named("-fwhole-program"))
	}
	c.Take(argv.Option.IsForHostLTO)
	return nil
}

// collectDependencies has the job merge the dependency files of nvcc's preprocessor runs, and returns the host
// compiler's flags that write them. Unlike nvcc's own -MD, this works in every CUDA release.
func collectDependencies(job *run.Job, tools *config.Toolchain, c *request.Compile) []string {
	flags := []string{c.DependencyFlag}
	if c.Has("-E") { // The one preprocessor run would put its dependency file beside the output.
		flags = append(flags, "-MF", job.Scratch+"/only.cpp1.d")
	} else if !c.Has("-S") {
		// The host compiler's last run leaves a dependency file of intermediate files beside the output.
		job.Then(run.Restore(c.UsualDependencyPath()))
	}
	job.MergeDependencies("*.cpp[0-9].d", c.Dependencies, tools.ToolkitDir())
	return flags
}

// firstCudaWith has the first CUDA release that supports each C++ standard.
var firstCudaWith = map[string]string{"c++14": "9.0", "c++17": "11.0", "c++20": "12.0", "c++23": "13.3"}

func addStandard(job *run.Job, tools *config.Toolchain, standard string) error {
	if standard == "" {
		return nil
	}
	name := isoName(standard)
	syntax, _ := nvcchelp.Find(tools.Toolkit.NvccSyntax, "--std")
	if len(syntax.Allowed) == 0 || slices.Contains(syntax.Allowed, name) {
		job.Add("-std=" + name)
		return nil
	}
	const format = "the nvcc of CUDA %s has only %s."
	problem := request.Refuse("-std="+standard, format, tools.Support().CUDA, strings.Join(syntax.Allowed, ", "))
	if first, ok := firstCudaWith[name]; ok {
		problem.Because("The first CUDA that has " + name + " is " + first + ".")
	}
	return problem.WithFix("Put one of those in this target's copts, or build with %s.", bazelrc.WithClang)
}

// isoName returns the one spelling of a language standard that nvcc knows.
var isoName = strings.NewReplacer(
	"gnu++", "c++", "98", "03", "0x", "11", "1y", "14", "1z", "17", "2a", "20", "2b", "23", "2c", "26").Replace

// PassToHost forwards arguments through nvcc to the host compiler. nvcc splits them at commas and runs them through a
// shell, so those that are not shell-safe go into response files.
func PassToHost(job *run.Job, args []string) {
	respond := func(args []string) string { return "@" + job.File(".rsp", argv.GccResponse(args)) }
	if argv.TotalLength(args) > run.MaxCommandLength {
		job.Add("-Xcompiler", respond(args))
		return
	}
	var words []string
	for len(args) > 0 {
		count := 1
		if run.IsShellSafe(args[0]) && args[0] != "" {
			words = append(words, args[0])
		} else {
			for count < len(args) && !run.IsShellSafe(args[count]) {
				count++
			}
			words = append(words, respond(args[:count]))
		}
		args = args[count:]
	}
	job.Add("-Xcompiler", strings.Join(words, ","))
}
