// Package nvcc turns a request into a run of nvcc.
package nvcc

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/digest"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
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
	} else if !run.IsShellSafe(hostCompiler) {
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
		job.Add("-D" + compilers.AllowLibcxx)
	}
	return job
}

// Compile returns the jobs that compile one source.
func Compile(tools *config.Toolchain, c *request.Compile) ([]*run.Job, error) {
	job := NewJob(tools, c.Output)
	if c.TensorFlowDefaults {
		addTensorFlowsDefaults(tools, c)
	}
	keepIntermediateFiles(job, c)
	if err := addDeviceSide(job, tools, c); err != nil {
		return nil, err
	}
	if tools.IsMSVC() {
		addPhase(job, c)
		err := addClSide(job, tools, c)
		addFiles(job, c, c.Output)
		return []*run.Job{job}, err
	}
	c.HostFlags = argv.InUsualSpelling(argv.UnwrapForwarded(c.HostFlags))
	if err := cmp.Or(refuseDisagreement(c), withoutHostLTO(c)); err != nil {
		return nil, err
	}
	addSeed(job, tools, c)
	promoteWarnings(job, tools, c)
	if judgesHostCode(c) || namesFilesAfterAnOddOutput(c) {
		return compileHostCodeApart(job, tools, c)
	}
	addPhase(job, c)
	err := addGccSide(job, tools, c)
	addFiles(job, c, c.Output)
	return []*run.Job{job}, err
}

// namesFilesAfterAnOddOutput reports whether the host compiler must be given a name that nvcc could not pass on.
func namesFilesAfterAnOddOutput(c *request.Compile) bool {
	return c.MakesObject() && !run.IsShellSafe(c.Output) && slices.ContainsFunc(c.HostFlags, argv.Option.IsCoverage)
}

func addPhase(job *run.Job, c *request.Compile) {
	switch {
	case c.Has("-E"):
		job.Add("-E")
	case c.Emit == request.OptixIR:
		job.Add("--optix-ir")
	case c.Emit != "":
		job.Add("--" + c.Emit)
	default:
		job.Add("-c")
	}
}

// keepIntermediateFiles copies them out of the scratch directory, where the dependency lists have to be.
func keepIntermediateFiles(job *run.Job, c *request.Compile) {
	savesTemps := len(c.Take(argv.Named("-save-temps"))) > 0
	if savesTemps || c.HasDevice("--keep") {
		job.Then(run.CopyFiles{From: job.Scratch, To: cmp.Or(c.LastDevice("--keep-dir"), c.Output+".keep")})
	}
	c.TakeDevice("--keep", "--keep-dir")
}

// addSeed makes the names that nvcc invents depend on the output alone, or on the user's own seed.
func addSeed(job *run.Job, tools *config.Toolchain, c *request.Compile) {
	if tools.NvccHas("--frandom-seed") {
		job.Add("-frandom-seed=" + seedOf(c))
	}
	// Without the relative path too, the names of anonymous namespaces depend on the directory.
	if tools.NvccHas("--frandom-seed") || tools.Support().CUDA.AtLeast(12) {
		job.Add("-Xcudafe", "--orig_src_path_name="+digest.Short(c.Source))
	}
}

func seedOf(c *request.Compile) string {
	seed := c.Output
	for _, option := range c.Take(func(option argv.Option) bool { return option.Begins("-frandom-seed=") }) {
		seed = strings.TrimPrefix(option.Name, "-frandom-seed=")
	}
	if seed == c.Output || !run.IsShellSafe(seed) {
		return digest.Short(seed)
	}
	return seed
}

// addFiles stands in for those names that nvcc would hand to a shell.
func addFiles(job *run.Job, c *request.Compile, output string) {
	source := c.Source
	if !run.IsShellSafe(source) || c.IsHeader {
		source = job.IncludeWrapper(".cu", source)
	}
	job.Add("-x", "cu", source)
	// Beside assembly the host compiler would write a list under the name of the object's, which another action makes.
	if !run.IsShellSafe(output) || c.Has("-S") {
		standIn := job.Scratch + "/output" + path.Ext(output)
		job.Then(run.Rename{From: standIn, To: output})
		output = standIn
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
		c.HostFlags = append(c.HostFlags, argv.SplitGcc(option.Value)...)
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
	return AddDeviceFlags(job, c.DeviceFlags...)
}

// AddDeviceFlags adds a user's flags.
func AddDeviceFlags(job *run.Job, options ...argv.DeviceOption) error {
	for _, option := range options {
		if strings.ContainsAny(option.Word(), "$`;&|<>()*?#\n") {
			return request.Refuse(option.Written, "nvcc would hand its value to a shell.").
				WithFix("Leave out the characters that a shell reads: $ ` ; & | < > ( ) * ? #")
		}
		job.Add(option.Word())
	}
	return nil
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
	if err := AddDeviceFlags(job, c.Archs.NvccOptions...); err != nil {
		return err
	}
	if c.LinkTimeOpt && len(archs) == 0 {
		job.Add("-dlto")
	}
	if len(archs) > 1 && tools.NvccHas("--threads") && !c.HasDevice("--threads") {
		job.Add("--threads=" + strconv.Itoa(min(len(archs), mostThreads)))
	}
	return nil
}

// codes returns the forms in which an architecture's code is kept.
func codes(arch capability.Capability, c *request.Compile) []string {
	switch {
	case c.Emit == "ptx" || c.Emit == request.OptixIR:
		return []string{"compute"}
	case c.Emit == "cubin":
		return []string{"sm"}
	case c.LinkTimeOpt && arch.PTX:
		return []string{"lto", "compute"}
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
