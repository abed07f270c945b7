package driver

import (
	"os/exec"
	"path"
	"slices"
	"strings"
)

// The SYCL compilers.
const (
	DPCpp      = "dpcpp"
	ComputeCpp = "computecpp"
)

// SyclMarker is defined for every target that depends on //sycl:sycl.
const SyclMarker = "BAZEL_SYCL_AVAILABLE"

// Sycl is the part of Config for a SYCL toolchain.
type Sycl struct {
	Compiler   string   `json:"compiler"`
	CCompiler  string   `json:"c_compiler"`
	IncludeDir string   `json:"include_dir"`
	Targets    []string `json:"targets,omitempty"`
}

var syclHeaders = []string{"sycl/sycl.hpp", "CL/sycl.hpp", "SYCL/sycl.hpp", "sycl.hpp"}

// gccOnly flags come from the toolchain of a gcc host, and mean nothing to a SYCL compiler.
var gccOnly = []string{"-fno-canonical-system-headers", "-Wno-free-nonheap-object", "-Wunused-but-set-parameter"}

func (s Site) syclJobs(r *request) ([]*Job, error) {
	if s.Host.Kind == "gcc" {
		r.take(func(o option) bool {
			return strings.HasPrefix(o.name, "-fsanitize-coverage=") && !strings.Contains(o.name, "trace")
		})
	}
	program, args := s.Host.Path, flatten(r.host)
	switch {
	case !r.compiles:
		if args = append(s.linkPrefix(r), args...); s.Device == DPCpp && slices.ContainsFunc(r.inputs, func(input string) bool { return path.Base(input) == "libsycl.so" }) {
			program, args = s.Sycl.Compiler, append(s.dpcppFlags(), forDPCpp(split(args))...)
		}
	case len(r.inputs) != 1:
	case hasAnySuffix(r.inputs[0], ".c", ".s", ".S"):
		program = s.Sycl.CCompiler
	case s.usesSycl(r):
		k, err := newKernel(r, false)
		if err != nil {
			return nil, err
		}
		k.take(func(o option) bool { return slices.Contains(gccOnly, o.name) })
		if s.Device == ComputeCpp {
			return s.compileWithComputeCpp(k), nil
		}
		return []*Job{s.compileWithDPCpp(k)}, nil
	}
	job := newJob(program, r.output)
	job.addOrRespond(args)
	return []*Job{job}, nil
}

// usesSycl says whether a source includes SYCL's header, so that other code pays for no device pass.
// Empty stand-ins for that header make the question cheap.
func (s Site) usesSycl(r *request) bool {
	if r.forSycl {
		return true
	}
	if !slices.ContainsFunc(r.host, func(o option) bool { return o.name == "-D" && strings.HasPrefix(o.value, SyclMarker) }) {
		return false
	}
	args := []string{"-M", "-MG", "-w", "-I", s.Toolkit + "/probe"}
	for _, o := range r.host {
		if !slices.Contains([]string{"-c", "-o", "-MD", "-MMD", "-MF", "-MT"}, o.name) {
			args = append(args, o.raw...)
		}
	}
	rule, err := exec.Command(s.Host.Path, args...).Output()
	// Code that needs the real header's macros may fail here; the SYCL compiler can judge it.
	return err != nil || strings.Contains(string(rule), "sycl.hpp") || strings.Contains(string(rule), path.Dir(s.Toolkit)+"/sycl/include/")
}

// ProbeFiles returns the stand-ins that usesSycl needs, by their paths in the repository.
func ProbeFiles() map[string]string {
	files := map[string]string{}
	for _, header := range syclHeaders {
		files[ToolkitDir+"/probe/"+header] = ""
	}
	return files
}

func (s Site) dpcppFlags() []string {
	// icpx would otherwise relax floating point, which no other compiler of the build does.
	flags := []string{"-fsycl", "-fp-model=precise", "-Wno-deprecated", "-Wno-unused-command-line-argument"}
	if len(s.Sycl.Targets) > 0 {
		flags = append(flags, "-fsycl-targets="+strings.Join(s.Sycl.Targets, ","))
	}
	return flags
}

// forDPCpp keeps instrumentation on the host, where it is for every other compiler.
func forDPCpp(options []option) (args []string) {
	for _, o := range options {
		if hasAnyPrefix(o.name, "-fsanitize", "-fno-sanitize", "--coverage", "-fprofile-") {
			args = append(args, "-Xarch_host")
		}
		args = append(args, o.raw...)
	}
	return args
}

func (s Site) compileWithDPCpp(k *kernel) *Job {
	// The compiler finds its own headers, and with them their neighbours.
	k.take(func(o option) bool {
		return (o.name == "-isystem" || o.name == "-I") && strings.HasPrefix(o.value, path.Dir(s.Toolkit)+"/sycl/include")
	})
	job := newJob(s.Sycl.Compiler, k.output)
	job.add(s.dpcppFlags()...)
	job.addOrRespond(forDPCpp(k.host))
	s.finishSyclCompile(job, k, k.source)
	return job
}

func (s Site) finishSyclCompile(job *Job, k *kernel, source string) {
	if k.depFlag != "" {
		job.add(k.depFlag, "-MF", job.Scratch+"/host.d")
		job.then(func() error { return s.mergeDependencies(job, k, "host.d") })
	}
	job.add("-c", source, "-o", k.output)
}

// compileWithComputeCpp has compute++ write an integration header, then compiles that with the source before it.
func (s Site) compileWithComputeCpp(k *kernel) []*Job {
	defines := []string{"-DEIGEN_USE_SYCL=1", "-DTENSORFLOW_USE_SYCL", "-DEIGEN_HAS_C99_MATH"}
	device, host := newJob(s.Sycl.Compiler, k.output), newJob(s.Host.Path, k.output)
	integration := device.Scratch + "/kernels.sycl"
	device.add("-sycl", "-emit-llvm", "-sycl-compress-name", "-no-serial-memop", "-isystem", s.Sycl.IncludeDir)
	if len(s.Sycl.Targets) > 0 {
		device.add("-sycl-target", s.Sycl.Targets[0])
	}
	if lastStandard(k.host) == "" {
		device.add("-std=c++11")
	}
	for _, o := range k.host {
		if !hasAnyPrefix(o.name, "-fsanitize", "-march", "-mtune", "-mavx", "-msse", "-mfma") {
			device.add(o.raw...)
		}
	}
	device.add(append(defines, "-c", k.source, "-o", integration)...)
	host.addOrRespond(slices.Concat(flatten(k.host), defines, []string{"-include", k.source, "-x", "c++"}))
	if s.Host.Kind == "gcc" {
		host.add(gccOnly[0])
	}
	s.finishSyclCompile(host, k, integration)
	return []*Job{device, host}
}
