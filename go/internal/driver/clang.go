package driver

import (
	"cmp"
	"debug/elf"
	"errors"
	"os"
	"slices"
	"strings"
)

// hostOnly flags instrument or harden the program in ways that the GPU back end rejects or warns of.
var hostOnly = strings.Fields(`-fstack-protector -fstack-clash-protection -fsanitize -fno-sanitize -fprofile- -fcoverage-mapping
	-ftest-coverage --coverage -fcf-protection -pg -gsplit-dwarf -flto`)

func (s Site) compileWithClang(k *kernel) (*Job, error) {
	if k.lto {
		return nil, refuse("-dlto (the feature cuda_device_lto)", "only nvcc has device link-time optimisation.").WithFix("Build with --config=cuda.")
	}
	archs, err := k.architectures(s.Config)
	if err != nil {
		return nil, err
	}
	args := slices.Concat([]string{"--cuda-path=" + s.root(""), "-Wno-unknown-cuda-version", "--no-cuda-include-ptx=all"}, s.Flags)
	if s.Host.Version.AtLeast(22) {
		args = append(args, "-isystem", s.Toolkit+"/for_clang")
	}
	if s.Host.Version.AtLeast(13) {
		args = append(args, "-cuid="+digest(k.output)) // By default a hash of the source's absolute path.
	}
	if s.Host.Version.AtLeast(19) {
		args = append(args, "--no-offload-new-driver") // The new driver's objects can be linked only by clang's own wrapper.
	}
	for _, c := range archs {
		if args = append(args, "--cuda-gpu-arch="+c.Arch.String()); c.PTX {
			args = append(args, "--cuda-include-ptx="+c.Arch.String())
		}
	}
	if k.rdc {
		args = append(args, "-fcuda-rdc")
	}
	for _, o := range k.host {
		if hasAnyPrefix(o.name, hostOnly...) {
			args = append(args, s.onlyFor("host", o.raw...)...)
		} else {
			args = append(args, o.raw...)
		}
	}
	args = append(args, s.deviceCodeGeneration(k)...)
	for _, d := range k.device {
		flags, ok := []string(nil), false
		if known := lookUpNvcc(d.name); known != nil && known.clang != nil {
			flags, ok = known.clang(d.value)
		}
		if !ok {
			return nil, refuse(d.written, "only nvcc has it, and this build uses clang.").
				WithFix("Put it under cuda_compiler(if_cuda_clang = [], if_nvcc = [...]), or build with --config=cuda.")
		}
		args = append(args, flags...)
	}
	args = slices.Concat(args, flatten(k.clangOnly), s.includeFlags(), clangOutputFlags(k))

	job := newJob(s.Host.Path, k.output)
	// That warning is between clang and the toolkit, and would come for every source.
	job.Rewrite = strings.NewReplacer("fatbinary warning : option 'image' has been deprecated\n", "").Replace
	if k.depFlag != "" {
		// The passes would overwrite one file, losing the headers that only device code includes.
		args = append(args, k.depFlag, "-MF", job.Scratch+"/host.d")
		for _, c := range archs {
			args = append(args, "-Xarch_"+c.Arch.String(), "-MF"+job.Scratch+"/"+c.Arch.String()+".d")
		}
		job.then(func() error { return s.mergeDependencies(job, k, "*.d") })
	}
	job.addOrRespond(args)
	if strings.Contains(k.source, ",") { // Its name would end up in a list of fatbinary's.
		job.add("-iquote", ".", "-x", "cuda", job.file(".cu", includeLine(k.source)))
	} else {
		job.add("-x", "cuda", k.source)
	}
	if k.emit == "fatbin" {
		object := job.Scratch + "/bundle.o" // clang has no flag that outputs the fat binary itself.
		job.add("-o", object)
		job.then(func() error { return extractFatbin(object, k.output) })
	} else if k.output != "" {
		job.add("-o", k.output)
	}
	return job, nil
}

func (s Site) onlyFor(side string, flags ...string) (prefixed []string) {
	if !s.Host.Version.AtLeast(11) {
		return flags
	}
	for _, flag := range flags {
		prefixed = append(prefixed, "-Xarch_"+side, flag)
	}
	return prefixed
}

// deviceCodeGeneration makes -O and -g mean the host alone, as they do under nvcc.
func (s Site) deviceCodeGeneration(k *kernel) []string {
	switch {
	case !s.Host.Version.AtLeast(11):
		return nil
	case k.deviceDebug:
		return append(s.onlyFor("device", "-O0", "-g"), "--cuda-noopt-device-debug")
	case k.lineInfo:
		return s.onlyFor("device", "-O3", "-gline-directives-only")
	}
	return s.onlyFor("device", "-O3", "-g0")
}

func clangOutputFlags(k *kernel) []string {
	const quiet = "-Wno-unused-command-line-argument" // With one side only, the other's flags have no work.
	switch {
	case k.emit == "ptx":
		return []string{"--cuda-device-only", "-S", quiet}
	case k.emit == "cubin":
		return []string{"--cuda-device-only", "-c", quiet}
	case k.has("-E") || k.has("-S"):
		return []string{"--cuda-host-only", quiet}
	}
	return []string{"-c"}
}

func extractFatbin(object, output string) error {
	file, err := elf.Open(object)
	if err != nil {
		return err
	}
	defer file.Close()
	section := cmp.Or(file.Section(".nv_fatbin"), file.Section("__nv_relfatbin"))
	if section == nil {
		return errors.New("clang left no device code to put in the fatbin: the source has no kernel")
	}
	data, err := section.Data()
	if err != nil {
		return err
	}
	return os.WriteFile(output, data, 0o666)
}
