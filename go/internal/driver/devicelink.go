package driver

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/base/binfile"
	"cuda_configure/go/internal/base/diag"
)

// relocatable is an input of a link whose device code still needs a device link.
type relocatable struct {
	file    string
	modules []binfile.Module
}

func exists(file string) bool {
	_, err := os.Stat(file)
	return err == nil
}

// staticInputs returns the objects and archives of a link, those named by -l included.
func staticInputs(r *request) []string {
	var files, dirs []string
	for _, o := range r.host {
		if o.name == "-L" {
			dirs = append(dirs, o.value)
		}
	}
	for _, o := range r.host {
		file := o.value
		if o.name == "-l" {
			file = findLibrary(o.value, dirs)
		} else if o.name != "" {
			continue
		}
		if hasAnySuffix(file, ".o", ".a", ".lo") && !slices.Contains(files, file) && path.Base(file) != "libcudadevrt.a" {
			files = append(files, file)
		}
	}
	return files
}

func findLibrary(name string, dirs []string) string {
	names := []string{"lib" + name + ".so", "lib" + name + ".a"}
	if exact, ok := strings.CutPrefix(name, ":"); ok {
		names = []string{exact}
	}
	for _, dir := range dirs {
		for _, name := range names {
			if file := dir + "/" + name; exists(file) {
				return file
			}
		}
	}
	return ""
}

func findRelocatable(files []string) ([]relocatable, error) {
	var found []relocatable
	var linked []string
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			continue // The linker will say so.
		}
		code, err := binfile.ReadDeviceCode(file)
		file.Close()
		if err != nil {
			return nil, fmt.Errorf("cannot look for device code in %s: %w", name, err)
		}
		found, linked = append(found, relocatable{name, code.Modules}), append(linked, code.Linked...)
	}
	// A prebuilt library may have had its device link already.
	return slices.DeleteFunc(found, func(input relocatable) bool {
		return !slices.ContainsFunc(input.modules, func(m binfile.Module) bool { return !slices.Contains(linked, m.ID) })
	}), nil
}

// deviceLink returns the job that links all relocatable device code, and the object it makes; or no job.
func (s Site) deviceLink(r *request) (*Job, string, error) {
	if r.has("-r") || s.Problem != "" {
		return nil, "", nil
	}
	inputs, err := findRelocatable(staticInputs(r))
	if err != nil || len(inputs) == 0 {
		return nil, "", err
	}
	archs, lto, err := commonArchitectures(inputs, s.Support.Known())
	if err != nil {
		return nil, "", err
	}
	job := s.nvccJob(r.output)
	object := job.Scratch + "/device_link.o"
	job.add("-dlink", "-o", object, "-L"+s.libraries())
	for _, arch := range archs {
		job.add(gencode(capability.Capability{Arch: arch}, &kernel{request: &request{}})...)
	}
	if lto {
		job.add("-dlto")
	}
	if r.deviceDebug {
		job.add("-G")
	}
	for _, d := range r.device {
		if d.name == "--nvlink-options" || d.name == "--maxrregcount" {
			job.add(d.word())
		}
	}
	forHost := []string{"-fPIC"}
	for _, o := range r.host {
		if o.name == "--sysroot" || o.name == "-B" {
			forHost = append(forHost, o.raw...)
		}
	}
	job.passToHost(append(forHost, s.includeFlags()...))
	for i, input := range inputs {
		// nvlink goes by the ending, and does not know Bazel's .lo.
		job.add(job.link(strconv.Itoa(i)+strings.Replace(path.Ext(input.file), ".lo", ".a", 1), input.file))
	}
	return job, object, nil
}

func archOf(image binfile.Image) capability.Arch {
	return capability.Arch{Number: image.Arch, Suffix: image.Suffix}
}

func canLinkFor(m binfile.Module, arch capability.Arch) bool {
	return slices.ContainsFunc(m.Images, func(image binfile.Image) bool {
		own := archOf(image)
		return own == arch || own.Suffix != "a" && capability.Capability{Arch: own, PTX: image.Kind != binfile.MachineCode}.RunsOn(arch)
	})
}

// commonArchitectures returns the architectures that the program's own code was compiled for and every module can serve.
func commonArchitectures(inputs []relocatable, supported []capability.Arch) (common []capability.Arch, lto bool, err error) {
	var wanted []capability.Arch
	var summary []string
	for _, input := range inputs {
		var own []capability.Arch
		for _, m := range input.modules {
			for _, image := range m.Images {
				own, lto = append(own, archOf(image)), lto || image.Kind == binfile.LTO
			}
		}
		slices.SortFunc(own, capability.Compare)
		own = slices.Compact(own)
		summary = append(summary, input.file+": "+strings.Join(capability.Names(own), " "))
		// NVIDIA's static libraries have every architecture, which says nothing of what the user wants.
		if !strings.HasSuffix(input.file, "_static.a") || len(wanted) == 0 {
			wanted = append(wanted, own...)
		}
	}
	slices.SortFunc(wanted, capability.Compare)
	var dropped []capability.Arch
	for _, arch := range slices.Compact(wanted) {
		served := !slices.ContainsFunc(inputs, func(input relocatable) bool {
			return slices.ContainsFunc(input.modules, func(m binfile.Module) bool { return !canLinkFor(m, arch) })
		})
		if served && slices.Contains(supported, arch) {
			common = append(common, arch)
		} else {
			dropped = append(dropped, arch)
		}
	}
	if len(common) == 0 {
		return nil, false, diag.New(diag.DeviceLinkFailed, "The relocatable device code of this program has no architecture in common.").
			Because(summary...).WithFix("Give these libraries the same `archs`.")
	}
	if len(dropped) > 0 {
		fmt.Fprintf(os.Stderr, "cudacc: the device link leaves out %s, which not all of its inputs have:\n  %s\n",
			strings.Join(capability.Names(dropped), " "), strings.Join(summary, "\n  "))
	}
	return common, lto, nil
}
