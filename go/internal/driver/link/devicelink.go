package link

import (
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/nvcc"
	"cuda_configure/go/internal/driver/ptxas"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// Object returns the file that a job of Device makes. It lasts as long as the job's scratch directory.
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
	job.Then(run.Rename{From: Object(job), To: r.Output})
	return job, nil
}

// Device returns the job that links the relocatable device code in some files, or nil if there is none.
// The request has the flags of a compile or a host link, and linkopts are those that were written for the device link.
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
	archs, lto, err := commonArchitectures(inputs, tools.Toolkit.Support.Known(), askNvlink(tools))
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
	nvcc.PassToHost(job, slices.Concat(forHost, keepToOneBinary(job, runtime, inputs), tools.IncludeFlags()))
	names, err := addInputs(job, inputs)
	job.Filter, job.Reword = strings.NewReplacer(names...).Replace, ptxas.Readable
	job.Then(allModulesLinked{Object(job), inputs})
	return job, err
}

// keepToOneBinary returns flags for the link's host code. That code registers kernels only once each of its modules has
// called it, and a shared library of the same process may have a copy of a module. So a module must not call that
// library's function, and the linker must not take that library's module in place of an archive's.
func keepToOneBinary(job *run.Job, runtime []binfile.Module, inputs []relocatable) []string {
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

// addInputs gives each input a plain name, with the ending by which nvlink knows its kind.
func addInputs(job *run.Job, inputs []relocatable) (names []string, err error) {
	for i, input := range inputs {
		standIn := strconv.Itoa(i) + ".o"
		if input.isArchive() {
			standIn = strconv.Itoa(i) + ".a"
		}
		if input.member == nil {
			standIn = job.Link(standIn, input.file)
		} else {
			content, err := input.readMember()
			if err != nil {
				return nil, err
			}
			standIn = job.File(".member.o", content)
		}
		job.Add(standIn)
		names = append(names, standIn, input.title())
	}
	return names, nil
}

// allModulesLinked checks the result, since nvlink says nothing of a module that it passes over.
type allModulesLinked struct {
	object string
	inputs []relocatable
}

func (a allModulesLinked) Do() error {
	result, err := readDeviceCode(a.object)
	if err != nil {
		return err
	}
	for _, input := range a.inputs {
		isMissing := func(module binfile.Module) bool { return !slices.Contains(result.Linked, module.ID) }
		if !input.ofToolkit && slices.ContainsFunc(input.modules, isMissing) {
			return diag.New(diag.DeviceLinkFailed, "nvlink left out device code of %s.", input.title()).
				Because("It reads only the first module of an object that `ld -r` made of several.").
				WithFix("Link the objects that it was made of, or an archive of them.")
		}
	}
	return nil
}

// glueFlags are those of a compile of generated host code.
func glueFlags(r *request.Request) []string {
	return append([]string{"-fPIC"}, argv.Flatten(r.Select(argv.Option.DescribesTarget))...)
}
