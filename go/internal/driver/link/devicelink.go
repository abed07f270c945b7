// This file builds the `nvcc -dlink` command, and checks its result.

package link

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/nvcc"
	"cuda_configure/go/internal/driver/ptxas"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// Object returns the path of the object that a job of Device or CompileGenerated makes in its scratch directory.
func Object(job *run.Job) string { return job.Scratch + "/device_link.o" }

// DeviceToOutput is Device for the action device-link. Bazel's analysis cannot know whether the files have relocatable
// code, so the job always writes the request's output: an empty object if there is nothing to link.
func DeviceToOutput(tools *config.Toolchain, r *request.Request, files, linkopts []string) (*run.Job, error) {
	job, err := Device(tools, r, files, linkopts...)
	if err != nil {
		return nil, err
	}
	if job == nil {
		job = CompileGenerated(tools, r, "")
	}
	job.Then(func() error { return os.Rename(Object(job), r.Output) })
	return job, nil
}

// Device returns the job that links the relocatable device code in the files, or nil if they have none. The request has
// the flags of a compile or a host link, and linkopts are the target's device_linkopts.
func Device(tools *config.Toolchain, r *request.Request, files []string, linkopts ...string) (*run.Job, error) {
	own, err := readLinkopts(tools, linkopts)
	if err != nil {
		return nil, err
	}
	inputs, runtime, err := findRelocatable(files, tools.LibraryDir())
	if err != nil || len(inputs) == 0 {
		return nil, err
	}
	// nvcc links the code, whichever compiler made it.
	archs, lto, err := commonArchitectures(inputs, tools.Toolkit.Support.Known(), nvlinkCompatibility(tools))
	if err != nil {
		return nil, err
	}
	job := nvcc.NewJob(tools, r.Output)
	job.Add("-dlink", "-o", Object(job), "-L"+tools.LibraryDir())
	for _, arch := range archs {
		job.Add(nvcc.Gencode(arch, "sm"))
	}
	if lto {
		job.Add("-dlto")
	}
	forHost, err := addFlags(job, tools, r, own)
	if err != nil {
		return nil, err
	}
	nvcc.PassToHost(job, slices.Concat(forHost, localBindingFlags(job, runtime, inputs), tools.IncludeFlags()))
	names, err := addInputs(job, inputs)
	job.Filters = append(job.Filters, strings.NewReplacer(names...).Replace, ptxas.Readable)
	job.Then(func() error { return checkAllLinked(Object(job), inputs) })
	return job, err
}

// localBindingFlags returns flags for the host code that the device link generates. That code registers kernels only
// after each module has called it. A shared library in the same process may hold a copy of a module, so the flags bind
// both the registration functions and the modules within this binary.
func localBindingFlags(job *run.Job, runtime []binfile.Module, inputs []relocatable) []string {
	modules := runtime
	for _, input := range inputs {
		modules = append(modules, input.modules...)
	}
	header := "#if __has_include(<fatbinary_section.h>)\n#include <fatbinary_section.h>\n"
	const declaration = `extern "C" __attribute__((visibility("hidden"))) const __fatBinC_Wrapper_t `
	for _, module := range modules {
		header += declaration + module.WrapperSymbol() + ";\n"
	}
	return []string{"-fvisibility=protected", "-include", job.File(".h", header+"#endif\n")}
}

// addInputs links each input into the scratch directory, under a shell-safe name whose extension tells nvlink its kind.
// It returns pairs of that name and the real one, for rewriting nvlink's messages.
func addInputs(job *run.Job, inputs []relocatable) (names []string, err error) {
	for i, input := range inputs {
		safeName := strconv.Itoa(i) + ".o"
		if input.isArchive() {
			safeName = strconv.Itoa(i) + ".a"
		}
		if input.member == nil {
			safeName = job.Link(safeName, input.file)
		} else {
			content, err := input.readMember()
			if err != nil {
				return nil, err
			}
			safeName = job.File(".member.o", content)
		}
		job.Add(safeName)
		names = append(names, safeName, input.title())
	}
	return names, nil
}

// checkAllLinked fails if the linked object lacks a module. nvlink skips modules silently.
func checkAllLinked(object string, inputs []relocatable) error {
	result, err := readDeviceCode(object)
	if err != nil {
		return err
	}
	for _, input := range inputs {
		isMissing := func(module binfile.Module) bool { return !slices.Contains(result.Linked, module.ID) }
		if !input.inToolkit && slices.ContainsFunc(input.modules, isMissing) {
			return diag.New(diag.DeviceLinkFailed, "nvlink left out device code of %s.", input.title()).
				Because("It reads only the first module of an object that `ld -r` made of several.").
				WithFix("Link the objects that it was made of, or an archive of them.")
		}
	}
	return nil
}

// generatedCodeFlags returns the flags with which to compile generated host code.
func generatedCodeFlags(r *request.Request) []string {
	return append([]string{"-fPIC"}, argv.Flatten(r.Select(argv.Option.DescribesTarget))...)
}

// CheckTargetCPU fails if the toolkit has no libraries for the processor that the C++ toolchain compiles for.
func CheckTargetCPU(tools *config.Toolchain) error {
	cpu := compilers.CPU(tools.HostCompiler.Triple)
	if cpu == tools.Toolkit.CPU || tools.LibraryRoot != "" {
		return nil
	}
	const format = "The C++ toolchain compiles for %s, but the toolkit's libraries are for %s."
	return diag.New(diag.HostCompilerRejected, format, cpu, tools.Toolkit.CPU).
		WithFix("For Arm, set CUDA_CROSS_TARGET, and name its libraries in CUDA_CROSS_PATHS.")
}
