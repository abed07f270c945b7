// Package toolchain pairs the CUDA toolkit with a C++ toolchain. The action probe does so once for each Bazel
// configuration, and writes a config.Toolchain that the compile and link actions load.
package toolchain

import (
	"cmp"
	"os"
	"path"
	"path/filepath"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/probe"
	"cuda_configure/go/internal/driver/request"
)

// Probe names the toolkit and the compilers to pair. It runs before any compile, so a compiler that the toolkit does
// not support is reported once.
type Probe struct {
	// Repository is the CUDA repository's path from the execution root. DeviceCompiler is "nvcc" or "clang".
	Repository, DeviceCompiler, HostCompiler string
	// HostIsCudacc is set under the generated C++ toolchain, where cudacc.json names the real host compiler.
	IsMSVC, HostIsCudacc, AllowUnsupported bool
}

// Run examines the host compiler under the C++ toolchain's flags, and writes the result if the compilers can work.
func (p Probe) Run(flags []string, output string) error {
	tools, err := p.readRepository()
	if err != nil {
		return err
	}
	compiler, err := p.compiler(tools, flags)
	if err != nil {
		return err
	}
	describe := compiler.Describe
	if p.IsMSVC {
		describe = func() (compilers.Info, error) { return compiler.DescribeCl(output) }
	}
	info, err := describe()
	if err != nil {
		return err
	}
	host := &tools.HostCompiler
	host.Kind, host.Version, host.Triple = info.Kind, info.Version, info.Triple
	if tools.Toolkit.HasCross && compilers.CPU(host.Triple) == config.CrossRoot {
		tools.LibraryRoot = config.CrossRoot
	}
	judge := probe.JudgeForNvcc
	if tools.UsesClang() {
		judge = probe.ChooseClang
	}
	if err := judge(tools, info); err != nil {
		return err
	}
	if err := tools.DeviceProblem(); err != nil {
		return err
	}
	if tools.UsesClang() {
		if err := probe.JudgeCxxLibrary(tools, compiler, info); err != nil {
			return err
		}
	}
	compile.CheckSplitting(tools, output)
	return os.WriteFile(output, []byte(config.Encode(tools)), 0o666)
}

func (p Probe) readRepository() (*config.Toolchain, error) {
	tools := &config.Toolchain{Repository: p.Repository}
	tools.DeviceCompiler = p.DeviceCompiler
	tools.HostCompiler.Path = p.HostCompiler
	read := func(place string, content any) error { return config.Read(path.Join(p.Repository, place), content) }
	var machineCompilers []config.Compiler
	err := cmp.Or(read(config.ToolkitFile, &tools.Toolkit), read(config.MachineFile, &machineCompilers))
	tools.Toolkit.AllowUnsupported = tools.Toolkit.AllowUnsupported || p.AllowUnsupported
	if tools.UsesClang() {
		err = cmp.Or(err, read(config.ClangFile, &tools.Clang))
	}
	if p.HostIsCudacc {
		var adapter config.Adapter
		err = cmp.Or(err, config.Read(path.Join(path.Dir(p.HostCompiler), config.AdapterFile), &adapter))
		tools.HostCompiler = adapter.HostCompiler
	}
	// Bazel does not hash a compiler outside the workspace, so its digest goes into this action's output.
	for _, known := range machineCompilers {
		if filepath.IsAbs(p.HostCompiler) && config.IsSameFile(known.Path, p.HostCompiler) {
			tools.HostCompiler.Identity = known.Identity
		}
	}
	return tools, err
}

// compiler returns the host compiler, with those of the C++ toolchain's flags that can affect what it reports.
func (p Probe) compiler(tools *config.Toolchain, flags []string) (probe.Compiler, error) {
	r, err := request.Parse(argv.KernelDialectOf(p.IsMSVC, tools.Toolkit.NvccSyntax), flags)
	if err != nil {
		return probe.Compiler{}, err
	}
	r.HostFlags = argv.UnwrapForwarded(r.HostFlags)
	// These do not change the compiler's answer, and would write files or need a target's headers.
	r.Take(func(option argv.Option) bool {
		return option.Is("-c", "-o", "-x", "-include", "-imacros", "-save-temps") || option.AsksForDependencies() ||
			option.IsCoverage()
	})
	tools.SetVariables(config.ToolkitFile)
	return probe.Compiler{Path: tools.HostCompiler.Path, Flags: r.HostFlags}, nil
}

// Load reads the file that Probe wrote, sets the compilers' environment, and links the toolkit into the sandbox.
func Load(file string) (*config.Toolchain, error) {
	tools := &config.Toolchain{}
	if err := config.Read(file, tools); err != nil {
		return nil, err
	}
	tools.SetVariables(config.ToolkitFile)
	return tools, config.LinkToolkitOf(tools.Repository)
}
