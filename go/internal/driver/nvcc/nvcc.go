// Package nvcc turns a request into a run of nvcc.
package nvcc

import (
	"os"
	"path"
	"regexp"
	"strconv"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/backend/cuda/fit"
	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// mostThreads bounds how many architectures one action compiles at once; Bazel counts it as one core.
const mostThreads = 4

// NewJob starts a run of nvcc, with its host compiler.
func NewJob(tools *config.Toolchain, output string) *run.Job {
	job := run.NewJob(tools.InToolkit("bin/nvcc"), output)
	hostCompiler := tools.HostCompiler.Path
	if tools.IsMSVC() {
		job.Program += ".exe"
	} else if !run.IsPlain(hostCompiler) {
		hostCompiler = job.Link(path.Base(hostCompiler), hostCompiler)
	}
	// nvcc ignores CC, and left to itself can probe one gcc and compile with another.
	job.Add("-ccbin", hostCompiler, "--keep", "--keep-dir", job.Scratch)
	if tools.NvccHas("--Wno-deprecated-gpu-targets") {
		job.Add("--Wno-deprecated-gpu-targets")
	}
	// Under clang, nvcc only links, which any host compiler can serve.
	anyHostCompiler := tools.Toolkit.AllowUnsupported || tools.UsesClang()
	if anyHostCompiler && tools.NvccHas("--allow-unsupported-compiler") {
		job.Add("--allow-unsupported-compiler")
	}
	if anyHostCompiler && tools.Toolkit.HostLimits.RefusesLibcxx {
		job.Add("-D" + fit.AllowLibcxx)
	}
	return job
}

// Compile returns the job that compiles one source.
func Compile(tools *config.Toolchain, c *request.Compile) (*run.Job, error) {
	job := NewJob(tools, c.Output)
	if err := addDeviceSide(job, tools, c); err != nil {
		return nil, err
	}
	preprocess := c.Take(func(option argv.Option) bool { return option.Is("-E") })
	switch {
	case len(preprocess) > 0:
		job.Add("-E")
	case c.Emit != "":
		job.Add("--" + c.Emit)
	default:
		job.Add("-c")
	}
	if tools.NvccHas("--frandom-seed") && !tools.IsMSVC() {
		// Without the relative path too, the names of anonymous namespaces depend on the directory.
		job.Add("-frandom-seed="+run.Digest(c.Output), "-Xcudafe", "--orig_src_path_name="+run.Digest(c.Source))
		c.Take(func(option argv.Option) bool { return option.Begins("-frandom-seed=") })
	}
	addHostSide := addGccSide
	if tools.IsMSVC() {
		addHostSide = addClSide
	}
	if err := addHostSide(job, tools, c); err != nil {
		return nil, err
	}
	addFiles(job, c)
	return job, nil
}

// addFiles stands in for those names that nvcc would hand to a shell.
func addFiles(job *run.Job, c *request.Compile) {
	source, output := c.Source, c.Output
	if !run.IsPlain(source) || c.IsHeader {
		source = job.Including(".cu", source)
	}
	job.Add("-x", "cu", source)
	if !run.IsPlain(output) {
		output = job.Scratch + "/output" + path.Ext(output)
		job.Then(run.Rename{From: output, To: c.Output})
	}
	if output != "" {
		job.Add("-o", output)
	}
}

// addDeviceSide adds what is the same for every host compiler.
func addDeviceSide(job *run.Job, tools *config.Toolchain, c *request.Compile) error {
	for _, option := range c.ClangFlags {
		if !option.Is("-Xarch_host") {
			return request.Refuse(option.String(), "only clang has it, and this build uses nvcc.").
				WithFix("Put it under if_cuda_clang(), or build with %s.", bazelrc.WithClang)
		}
		c.HostFlags = append(c.HostFlags, argv.Split(option.Value)...)
	}
	if c.LinkTimeOpt && !tools.NvccHas("--dlink-time-opt") {
		return request.Refuse("-dlto", "the nvcc of CUDA %s has no device link-time optimisation.",
			tools.Support().CUDA)
	}
	if err := addArchitectures(job, tools, c); err != nil {
		return err
	}
	if c.Relocatable {
		job.Add("-rdc=true")
	}
	if c.DeviceDebug {
		job.Add("-G")
	} else if c.LineInfo {
		job.Add("-lineinfo")
	}
	for _, option := range defaults(tools) {
		if !c.HasDevice(option.Name) {
			job.Add(option.Word())
		}
	}
	allowDeviceLambdas(job, c)
	return AddDeviceFlags(job, c.DeviceFlags...)
}

// AddDeviceFlags adds a user's flags.
func AddDeviceFlags(job *run.Job, options ...argv.DeviceOption) error {
	for _, option := range options {
		if strings.ContainsAny(option.Value, "$`;&|<>\n") {
			return request.Refuse(option.Written, "nvcc would hand its value to a shell.")
		}
		job.Add(option.Word())
	}
	return nil
}

// defaults make nvcc do as clang does, and as it did itself before 13.0: code written for either should compile.
func defaults(tools *config.Toolchain) []argv.DeviceOption {
	options := []argv.DeviceOption{{Name: "--expt-relaxed-constexpr"}}
	if tools.Support().CUDA.AtLeast(13) {
		options = append(options,
			argv.DeviceOption{Name: "--static-global-template-stub", Value: "false"},
			argv.DeviceOption{Name: "--device-entity-has-hidden-visibility", Value: "false"})
	}
	return options
}

func addArchitectures(job *run.Job, tools *config.Toolchain, c *request.Compile) error {
	archs, err := c.Architectures(tools)
	if err != nil {
		return err
	}
	for _, arch := range archs {
		for _, code := range codes(arch, c) {
			job.Add(Gencode(arch.Arch, code))
		}
	}
	for _, option := range c.Archs.InNvccSpelling {
		job.Add(option.Word())
	}
	if len(archs) > 1 && tools.NvccHas("--threads") && !c.HasDevice("--threads") {
		job.Add("--threads=" + strconv.Itoa(min(len(archs), mostThreads)))
	}
	return nil
}

// codes returns the forms in which an architecture's code is kept.
func codes(arch capability.Capability, c *request.Compile) []string {
	switch {
	case c.Emit == "ptx":
		return []string{"compute"}
	case c.Emit == "cubin":
		return []string{"sm"}
	case c.LinkTimeOpt:
		return []string{"lto"}
	case arch.PTX:
		return []string{"sm", "compute"}
	}
	return []string{"sm"}
}

// Gencode returns the flag that asks for an architecture in one form: "sm", "compute" or "lto".
func Gencode(arch capability.Arch, code string) string {
	return "-gencode=arch=compute_" + arch.Digits() + ",code=" + code + "_" + arch.Digits()
}

// allowDeviceLambdas passes their flag only where it is needed: it makes a small kernel take two thirds longer.
// One in a header or behind a macro shows when nvcc asks for the flag.
func allowDeviceLambdas(job *run.Job, c *request.Compile) {
	const flag = "--expt-extended-lambda"
	if c.HasDevice(flag) || c.HasDevice("--extended-lambda") {
		return
	}
	var source []byte
	if info, err := os.Stat(c.Source); err == nil && info.Mode().IsRegular() { // Reading a pipe would empty it.
		source, _ = os.ReadFile(c.Source)
	}
	// Compiled here, so that plain C++ actions do not pay for it when cudacc starts.
	if regexp.MustCompile(`\]\s*__(device|host)__`).Match(source) {
		job.Add(flag)
	} else {
		job.Retry = &run.Retry{IfMentioned: "extended-lambda", AddFlag: flag}
	}
}
