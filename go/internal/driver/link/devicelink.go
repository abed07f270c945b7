package link

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/nvcc"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// relocatable is an input of a link whose device code still needs a device link.
type relocatable struct {
	file    string
	modules []binfile.Module
}

// Object returns the file that a job of Device makes. It lasts as long as the job's scratch directory.
func Object(job *run.Job) string { return job.Scratch + "/device_link.o" }

// Device returns the job that links the relocatable device code in some files, or nil if there is none.
func Device(tools *config.Toolchain, r *request.Request, files []string) (*run.Job, error) {
	inputs, err := findRelocatable(files)
	if err != nil || len(inputs) == 0 {
		return nil, err
	}
	// nvcc links the code, whichever compiler made it.
	archs, lto, err := commonArchitectures(inputs, tools.Toolkit.Support.Known())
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
	if r.DeviceDebug {
		job.Add("-G")
	}
	for _, option := range r.DeviceFlags {
		if !option.ReachesDeviceLink() {
			continue
		}
		if err := nvcc.AddDeviceFlags(job, option); err != nil {
			return nil, err
		}
	}
	nvcc.PassToHost(job, append(glueFlags(r), tools.IncludeFlags()...))
	for i, input := range inputs {
		// nvlink goes by the ending, and does not know Bazel's .lo.
		extension := strings.Replace(path.Ext(input.file), ".lo", ".a", 1)
		job.Add(job.Link(strconv.Itoa(i)+extension, input.file))
	}
	return job, nil
}

// glueFlags are those of a compile of generated host code.
func glueFlags(r *request.Request) []string {
	flags := []string{"-fPIC"}
	for _, option := range r.HostFlags {
		if option.DescribesTarget() {
			flags = append(flags, option.Words...)
		}
	}
	return flags
}

func readDeviceCode(name string) (binfile.DeviceCode, error) {
	file, err := os.Open(name)
	if err != nil {
		return binfile.DeviceCode{}, err
	}
	defer file.Close()
	code, err := binfile.ReadDeviceCode(file)
	if err != nil {
		return code, fmt.Errorf("cannot look for device code in %s: %w", name, err)
	}
	return code, nil
}

func findRelocatable(files []string) ([]relocatable, error) {
	var found []relocatable
	linked := map[string]bool{}
	for _, name := range files {
		if path.Base(name) == deviceRuntime {
			continue // nvcc adds it by itself.
		}
		code, err := readDeviceCode(name)
		if errors.Is(err, fs.ErrNotExist) {
			continue // The host linker will say so.
		}
		if err != nil {
			return nil, err
		}
		found = append(found, relocatable{name, code.Modules})
		for _, id := range code.Linked {
			linked[id] = true
		}
	}
	// A prebuilt library, or a cuda_device_link, has had its device link already.
	needsLink := func(module binfile.Module) bool { return !linked[module.ID] }
	isDone := func(input relocatable) bool { return !slices.ContainsFunc(input.modules, needsLink) }
	return slices.DeleteFunc(found, isDone), nil
}
