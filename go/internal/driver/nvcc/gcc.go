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

// addGccSide passes on the flags of a gcc or clang host.
func addGccSide(job *run.Job, tools *config.Toolchain, c *request.Compile) error {
	forHost := addMacros(job, c.HostFlags) // First, since the headers of -imacros may test them.
	for _, option := range c.HostFlags {
		switch {
		case option.Is("-D", "-U", "-E") || option.Begins("-std="): // These are added elsewhere.
		case option.Is("-include"):
			// Not for the host: it would include the file again in the code that nvcc has preprocessed.
			header := option.Value
			if !run.IsShellSafe(header) {
				header = job.IncludeWrapper(".h", header)
			}
			job.Add("-include", header)
		case option.IsSharedWithNvcc():
			job.Add(option.Name)
			if option.Is("-Wreorder") { // nvcc keeps this one to itself.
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

// refuseDisagreement stops a flag by which host and device code would read one source in two ways.
func refuseDisagreement(c *request.Compile) error {
	option, changes := argv.HostDeviceMismatch(c.HostFlags)
	if changes == "" {
		return nil
	}
	return request.Refuse(option.String(), "it changes %s, and nvcc cannot apply it to device code.", changes).
		WithFix("Remove it from this target, and move the code that needs it to a cc_library.")
}

// withoutHostLTO keeps objects as machine code. Each has assembly with the same label, which would clash once a linker
// merged them, and a device link reads their sections.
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
	if argv.AsksForHostLTO(c.HostFlags) { // Without -flto, this one would hide every symbol of the object.
		c.Take(argv.Named("-fwhole-program"))
	}
	c.Take(argv.Option.IsForHostLTO)
	return nil
}

// collectDependencies merges the lists that nvcc's preprocessor runs leave in the scratch directory, and returns the
// host compiler's flags for that. Unlike nvcc's own -MD, this works in every release.
func collectDependencies(job *run.Job, tools *config.Toolchain, c *request.Compile) []string {
	flags := []string{c.DependencyFlag}
	if c.Has("-E") { // Its one run writes straight to the output.
		flags = append(flags, "-MF", job.Scratch+"/only.cpp1.d")
	} else if !c.Has("-S") {
		// The last run of the host compiler leaves a list of intermediate files beside the output.
		job.Then(run.Restore(c.UsualDependencyPath()))
	}
	c.MergeDependencies(job, tools, "*.cpp[0-9].d")
	return flags
}

// firstCudaWith has the release that brought each standard.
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

// PassToHost hands arguments to the host compiler. nvcc splits them at commas and runs them
// through a shell, so all but plain ones travel in response files.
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
