// Package nvcc builds the nvcc command that compiles a CUDA source, from flags that were written for gcc or cl.exe.
package nvcc

import (
	"cmp"
	"os"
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

// maxThreads bounds how many architectures one action compiles at once; Bazel counts it as one core.
const maxThreads = 4

// NewJob returns an nvcc job with the flags that every compile and device link needs.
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
	if err := addDeviceCodeFlags(job, tools, c); err != nil {
		return nil, err
	}
	if tools.IsMSVC() {
		addPhase(job, c)
		err := addClFlags(job, tools, c)
		addFiles(job, c, c.Output)
		return []*run.Job{job}, err
	}
	c.HostFlags = argv.InUsualSpelling(argv.UnwrapForwarded(c.HostFlags))
	if err := cmp.Or(refuseHostDeviceMismatch(c), withoutHostLTO(c)); err != nil {
		return nil, err
	}
	addSeed(job, tools, c)
	promoteWarnings(job, tools, c)
	if hasStrictHostWarnings(c) || hasCoverageWithUnsafeName(c) {
		return compileHostCodeSeparately(job, tools, c)
	}
	addPhase(job, c)
	err := addGccFlags(job, tools, c)
	addFiles(job, c, c.Output)
	return []*run.Job{job}, err
}

// hasCoverageWithUnsafeName reports whether the compile writes coverage files, which are named after the output, and
// the output's name is not shell-safe. nvcc cannot pass such a name to the host compiler.
func hasCoverageWithUnsafeName(c *request.Compile) bool {
	return c.MakesObject() && !run.IsShellSafe(c.Output) && slices.ContainsFunc(c.HostFlags, argv.Option.IsCoverage)
}

// addPhase adds the flag that says what nvcc is to make.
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

// keepIntermediateFiles handles --keep and -save-temps by copying the scratch directory afterwards. nvcc must keep its
// files in the scratch directory, where the dependency files are collected.
func keepIntermediateFiles(job *run.Job, c *request.Compile) {
	savesTemps := len(c.Take(argv.Named("-save-temps"))) > 0
	if savesTemps || c.HasDevice("--keep") {
		dir := cmp.Or(c.LastDevice("--keep-dir"), c.Output+".keep")
		job.Then(func() error { return job.CopyScratch(dir) })
	}
	c.TakeDevice("--keep", "--keep-dir")
}

// addSeed makes the symbol names that nvcc generates reproducible: they depend on the output, or the user's seed.
func addSeed(job *run.Job, tools *config.Toolchain, c *request.Compile) {
	if tools.NvccHas("--frandom-seed") {
		job.Add("-frandom-seed=" + seedOf(c))
	}
	// Without this too, the names of anonymous namespaces depend on the working directory.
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

// addFiles adds the source and the output. A name that is not shell-safe is replaced by one in the scratch directory.
func addFiles(job *run.Job, c *request.Compile, output string) {
	source := c.Source
	if !run.IsShellSafe(source) || c.IsHeader {
		source = job.IncludeWrapper(".cu", source)
	}
	job.Add("-x", "cu", source)
	// With -S, the host compiler would overwrite the dependency file of the action that makes the object.
	if !run.IsShellSafe(output) || c.Has("-S") {
		safeName := job.Scratch + "/output" + path.Ext(output)
		job.Then(func() error { return os.Rename(safeName, output) })
		job.Add("-o", safeName)
	} else if output != "" {
		job.Add("-o", output)
	}
}

// addDeviceCodeFlags adds the flags for device code, which are the same under every host compiler.
func addDeviceCodeFlags(job *run.Job, tools *config.Toolchain, c *request.Compile) error {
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

// AddDeviceFlags adds the user's nvcc options, and refuses a value that nvcc's shell would interpret.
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
		job.Add("--threads=" + strconv.Itoa(min(len(archs), maxThreads)))
	}
	return nil
}

// codes returns the forms in which to keep an architecture's code, as Gencode takes them.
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
