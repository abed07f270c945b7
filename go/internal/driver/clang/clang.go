// Package clang builds the clang command that compiles a CUDA source, with the results that nvcc's flags ask for.
package clang

import (
	"cmp"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/digest"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/probe"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// Compile returns the job that compiles one source.
func Compile(tools *config.Toolchain, c *request.Compile) ([]*run.Job, error) {
	if c.LinkTimeOpt {
		const flag = "-dlto (the feature cuda_device_lto)"
		return nil, request.Refuse(flag, "only nvcc has device link-time optimisation.").
			WithFix("Build with %s.", bazelrc.WithNvcc)
	}
	if c.Emit == request.OptixIR {
		return nil, request.Refuse("format="+c.Emit, "only nvcc makes OptiX IR.").
			WithFix("Use PTX, or build with %s.", bazelrc.WithNvcc)
	}
	if err := refuseUnlinkableLTO(tools, c); err != nil {
		return nil, err
	}
	archs, err := c.Architectures(tools)
	if err != nil {
		return nil, err
	}
	job := run.NewJob(tools.Clang.Path, cmp.Or(c.Piece, c.Output))
	arithmetic := arithmeticFlags(job, tools, c)
	translated, err := translate(tools, c.DeviceFlags)
	if err != nil {
		return nil, err
	}
	var matchingFlags []string
	if tools.Clang.DiffersFromHost {
		if matchingFlags, err = matchHostCompiler(job, tools, c); err != nil {
			return nil, err
		}
	}
	wrappers, err := wrappersFirst(tools, c)
	if err != nil {
		return nil, err
	}
	args := slices.Concat(
		toolkitFlags(tools, c),
		wrappers,
		virtualFunctionFlags(job),
		matchingFlags,
		architectureFlags(archs, c),
		hostFlags(tools, c),
		deviceCodeGeneration(tools, c),
		arithmetic,
		translated,
		argv.Flatten(c.ClangFlags),
		tools.IncludeFlags(),
		outputFlags(c),
	)
	job.Filters = append(job.Filters, withoutFatbinaryWarning)
	if c.DependencyFlag != "" {
		// Each pass gets its own dependency file. A shared one would lose the headers that only device code includes.
		args = append(args, c.DependencyFlag, "-MF", job.Scratch+"/host.d")
		for _, arch := range archs {
			args = append(args, "-Xarch_"+arch.Arch.String(), "-MF"+job.Scratch+"/"+arch.Arch.String()+".d")
		}
		job.MergeDependencies("*.d", c.Dependencies, tools.ToolkitDir())
	}
	job.AddForGcc(args)
	addFiles(job, c)
	if c.Relocatable && c.Emit == "" && c.Output != "" {
		job.Then(func() error { return renameModule(c.Output) })
	}
	return []*run.Job{job}, nil
}

func toolkitFlags(tools *config.Toolchain, c *request.Compile) []string {
	flags := []string{"--cuda-path=" + tools.InToolkit(""), "-Wno-unknown-cuda-version", "--no-cuda-include-ptx=all"}
	// Without this, an ordinary ptxas error asks for a bug report, and names files in the scratch directory.
	flags = append(flags, "-fno-crash-diagnostics")
	flags = append(flags, tools.Clang.Flags...)
	if tools.Toolkit.HostLimits.RefusesLibcxx { // A CUDA header refuses libc++, but only nvcc has that limit.
		flags = append(flags, "-D"+compilers.AllowLibcxx)
	}
	release := tools.Clang.Version
	if release.AtLeast(22) {
		flags = append(flags, "-isystem", tools.ToolkitDir()+"/for_clang")
	}
	if release.AtLeast(13) {
		flags = append(flags, "-cuid="+digest.Short(c.Output)) // By default a hash of the source's absolute path.
	}
	// These flags make relocatable objects that nvlink can link. Release 23 is the last with the old offload driver.
	if release.AtLeast(24) && c.Relocatable {
		flags = append(flags, "--cuda-emit-nvcc-abi")
	} else if release.AtLeast(19) && !release.AtLeast(24) {
		flags = append(flags, "--no-offload-new-driver")
	}
	return flags
}

// wrappersFirst puts clang's cuda_wrappers, which adapt the C++ library to CUDA, first on the include path. That is
// needed if the toolchain lists the C++ library's directories itself.
func wrappersFirst(tools *config.Toolchain, c *request.Compile) ([]string, error) {
	if !c.Has("-nostdinc", "-nostdinc++") {
		return nil, nil
	}
	compiler := probe.Compiler{Path: tools.Clang.Path}
	compiler.Flags = c.Select(argv.Named("-resource-dir", "-no-canonical-prefixes"))
	dir, err := compiler.ResourceDir()
	return []string{"-isystem", dir + "/include/cuda_wrappers"}, err
}

func architectureFlags(archs []capability.Capability, c *request.Compile) []string {
	var flags []string
	for _, arch := range archs {
		flags = append(flags, "--cuda-gpu-arch="+arch.Arch.String())
		if arch.PTX {
			flags = append(flags, "--cuda-include-ptx="+arch.Arch.String())
		}
	}
	if c.Relocatable {
		flags = append(flags, "-fcuda-rdc")
	}
	return flags
}

// refuseUnlinkableLTO refuses a flag that needs a bitcode object, if the device link or gcc would have to read it.
func refuseUnlinkableLTO(tools *config.Toolchain, c *request.Compile) error {
	option, needsBitcode := argv.NeedsHostLTO(c.HostFlags)
	const reason = "it needs link-time optimisation of host code, and %s."
	const fix = "Remove it from this target, and move the code that needs it to a cc_library."
	switch {
	case needsBitcode && c.Relocatable:
		return request.Refuse(option.String(), reason, "a device link cannot read such an object").WithFix(fix)
	case needsBitcode && tools.HostCompiler.Kind == compilers.KindGCC:
		return request.Refuse(option.String(), reason, "gcc cannot link clang's bitcode").WithFix(fix)
	}
	return nil
}

// hostFlags returns the host flags, with instrumentation and hardening limited to host code.
func hostFlags(tools *config.Toolchain, c *request.Compile) []string {
	var flags []string
	// -Xarch_host -flto makes no bitcode. So -flto stays global if another flag or Bazel's thin_lto needs bitcode.
	_, needsBitcode := argv.NeedsHostLTO(c.HostFlags)
	needsBitcode = needsBitcode || slices.ContainsFunc(c.HostFlags, argv.Option.AsksForThinLinkBitcode)
	for _, option := range c.HostFlags {
		isGlobal := needsBitcode && option.Begins("-flto")
		isHostOnly := option.IsHostOnly() || option.ForHost && option.ChangesArithmetic()
		if isHostOnly && !isGlobal && tools.Clang.Version.AtLeast(11) {
			flags = append(flags, onlyFor("host", option.Words...)...)
		} else {
			flags = append(flags, option.Words...)
		}
	}
	return flags
}

// onlyFor limits flags to one side, "host" or "device". It needs clang 11.
func onlyFor(side string, flags ...string) []string {
	var prefixed []string
	for _, flag := range flags {
		prefixed = append(prefixed, "-Xarch_"+side, flag)
	}
	return prefixed
}

// deviceCodeGeneration sets the optimisation and debug level of device code. As under nvcc, the user's -O and -g then
// affect only host code.
func deviceCodeGeneration(tools *config.Toolchain, c *request.Compile) []string {
	switch {
	case !tools.Clang.Version.AtLeast(11):
		return nil
	case c.DeviceDebug:
		return append(onlyFor("device", "-O0", "-g"), "-D__CUDACC_DEBUG__")
	case c.LineInfo:
		return onlyFor("device", "-O3", "-gline-directives-only")
	}
	return onlyFor("device", "-O3", "-g0")
}

// TranslateLeniently translates nvcc's options for a recent clang, and skips those that have no equivalent.
func TranslateLeniently(options []argv.DeviceOption) []string {
	tools := &config.Toolchain{}
	tools.Clang.Version = version.V{22}
	var flags []string
	for i := range options {
		translated, _ := translate(tools, options[i:i+1])
		flags = append(flags, translated...)
	}
	return flags
}

func translate(tools *config.Toolchain, options []argv.DeviceOption) ([]string, error) {
	var flags []string
	for _, option := range options {
		translated, ok := option.ForClang()
		if option.Name == "--default-stream" {
			translated, ok = defaultStream(tools, option.Value)
		}
		if !ok {
			return nil, request.Refuse(option.Written, "only nvcc has it, and this build uses clang.").
				WithFix("Put it under cuda_compiler(if_cuda_clang = [], if_nvcc = [...]), or build with %s.",
					bazelrc.WithNvcc)
		}
		flags = append(flags, translated...)
	}
	return flags, nil
}

// defaultStream translates --default-stream, for both the runtime API's calls and clang's own kernel launches.
func defaultStream(tools *config.Toolchain, stream string) (flags []string, ok bool) {
	if stream != "per-thread" {
		return nil, stream == "legacy" || stream == "null"
	}
	// -Xclang is needed because clang 19's driver drops this flag for CUDA. Before clang 17 it works only for HIP.
	flags = []string{"-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1", "-Xclang", "-fgpu-default-stream=per-thread"}
	return flags, tools.Clang.Version.AtLeast(17)
}

func outputFlags(c *request.Compile) []string {
	const quiet = "-Wno-unused-command-line-argument" // The flags of the side that is left out go unused.
	switch {
	case c.Emit == "ptx":
		return []string{"--cuda-device-only", "-S", quiet}
	case c.Emit == "cubin":
		return []string{"--cuda-device-only", "-c", quiet}
	case c.Has("-E", "-S"):
		return []string{"--cuda-host-only", quiet}
	}
	return []string{"-c"}
}

func addFiles(job *run.Job, c *request.Compile) {
	if strings.Contains(c.Source, ",") || c.IsHeader { // fatbinary would split the name at a comma.
		job.Add("-iquote", ".", "-x", "cuda", job.IncludeWrapper(".cu", c.Source))
	} else {
		job.Add("-x", "cuda", c.Source)
	}
	if c.Emit == "fatbin" {
		object := job.Scratch + "/bundle.o"
		job.Add("-o", object)
		job.Then(func() error { return extractFatbin(object, c.Output) })
	} else if c.Output != "" {
		job.Add("-o", c.Output)
	}
}

// withoutFatbinaryWarning drops a warning about how clang calls fatbinary. Users cannot act on it.
func withoutFatbinaryWarning(messages string) string {
	return strings.ReplaceAll(messages, "fatbinary warning : option 'image' has been deprecated\n", "")
}
