package verbs

import (
	"flag"
	"fmt"
	"os"
	"slices"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/link"
	"cuda_configure/go/internal/driver/probe"
	"cuda_configure/go/internal/driver/run"
)

// deviceLinkVerb links whatever relocatable device code its inputs have. Analysis cannot know whether there is any,
// so without it the output is an empty object.
type deviceLinkVerb struct {
	inputs list
	// ofShared are the objects of libraries that the host link takes as shared libraries.
	ofShared    list
	deviceDebug bool
}

func (v *deviceLinkVerb) declare(flags *flag.FlagSet) {
	flags.Var(&v.inputs, "input", "")
	flags.Var(&v.ofShared, "of-shared-library", "")
	flags.BoolVar(&v.deviceDebug, "device-debug", false, "")
}

func (v *deviceLinkVerb) run(shared *arguments) (int, error) {
	tools, err := shared.tools()
	if err != nil {
		return 0, err
	}
	if err := checkLibrariesFit(tools); err != nil {
		return 0, err
	}
	linkopts := takeLinkopts(shared)
	r, _, err := shared.request(tools.KernelDialect())
	if err != nil {
		return 0, err
	}
	r.DeviceDebug = r.DeviceDebug || v.deviceDebug
	if err := link.RefuseRelocatable(tools, v.ofShared); err != nil {
		return 0, err
	}
	job, err := link.Device(tools, r, v.inputs, linkopts...)
	if err != nil {
		return 0, err
	}
	if job == nil {
		job = link.CompileGenerated(tools, r, "")
	}
	job.Then(run.Rename{From: link.Object(job), To: shared.output})
	return run.Jobs([]*run.Job{job}, r.ShowCommands)
}

// takeLinkopts removes the flags that were written for the device link from those of the C++ toolchain and the build.
func takeLinkopts(shared *arguments) []string {
	begin := slices.Index(shared.flags, argv.CudaccPrefix+"begin-linkopts")
	end := slices.Index(shared.flags, argv.CudaccPrefix+"end-linkopts")
	if begin < 0 || end < begin {
		return nil
	}
	linkopts := shared.flags[begin+1 : end]
	shared.flags = slices.Concat(shared.flags[:begin], shared.flags[end+1:])
	return linkopts
}

func checkLibrariesFit(tools *config.Toolchain) error {
	cpu := probe.CPU(tools.HostCompiler.Triple)
	if cpu == tools.Toolkit.CPU || tools.LibraryRoot != "" {
		return nil
	}
	const format = "The C++ toolchain compiles for %s, but the toolkit's libraries are for %s."
	return diag.New(diag.HostCompilerRejected, format, cpu, tools.Toolkit.CPU).
		WithFix("For Arm, set CUDA_CROSS_TARGET, and name its libraries in CUDA_CROSS_PATHS.")
}

// guardVerb makes the archive that explains a forgotten device link.
type guardVerb struct{ inputs list }

func (v *guardVerb) declare(flags *flag.FlagSet) { flags.Var(&v.inputs, "input", "") }

func (v *guardVerb) run(shared *arguments) (int, error) {
	tools, err := shared.tools()
	if err != nil {
		return 0, err
	}
	r, _, err := shared.request(tools.KernelDialect())
	if err != nil {
		return 0, err
	}
	job, err := link.Guard(tools, r, v.inputs)
	if err != nil {
		return 0, err
	}
	return run.Jobs([]*run.Job{job}, r.ShowCommands)
}

// unhideVerb copies the static runtime so that a shared library of it exports its functions.
type unhideVerb struct{ input string }

func (v *unhideVerb) declare(flags *flag.FlagSet) { flags.StringVar(&v.input, "input", "", "") }

func (v *unhideVerb) run(shared *arguments) (int, error) {
	content, err := os.ReadFile(v.input)
	if err != nil {
		return 0, err
	}
	if err := binfile.UnhideDefinitions(content); err != nil {
		return 0, fmt.Errorf("cannot read the symbols of %s: %w", v.input, err)
	}
	return 0, os.WriteFile(shared.output, content, 0o666)
}
