package verbs

import (
	"flag"
	"os"
	"path"
	"path/filepath"

	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/probe"
)

// probeVerb joins the toolkit and a C++ toolchain into the file that the other verbs read. It runs once for each
// configuration, so a compiler that does not suit the toolkit is reported once, and before any compile.
type probeVerb struct {
	repository, deviceCompiler, hostCompiler string
	msvc, isCudacc, allowUnsupported         bool
}

func (v *probeVerb) declare(flags *flag.FlagSet) {
	flags.StringVar(&v.repository, "repository", "", "")
	flags.StringVar(&v.deviceCompiler, "device-compiler", "", "")
	flags.StringVar(&v.hostCompiler, "host-compiler", "", "")
	flags.BoolVar(&v.msvc, "msvc", false, "")
	flags.BoolVar(&v.allowUnsupported, "allow-unsupported", false, "")
	flags.BoolVar(&v.isCudacc, "host-compiler-is-cudacc", false, "")
}

func (v *probeVerb) run(shared *arguments) (int, error) {
	tools, err := v.readRepository()
	if err != nil {
		return 0, err
	}
	compiler, err := v.compiler(tools, shared)
	if err != nil {
		return 0, err
	}
	describe := compiler.Describe
	if v.msvc {
		describe = func() (compilers.Info, error) { return compiler.DescribeCl(shared.output) }
	}
	said, err := describe()
	if err != nil {
		return 0, err
	}
	host := &tools.HostCompiler
	host.Kind, host.Version, host.Triple = said.Kind, said.Version, said.Triple
	if tools.Toolkit.HasCross && probe.CPU(host.Triple) == config.CrossRoot {
		tools.LibraryRoot = config.CrossRoot
	}
	judge := probe.JudgeForNvcc
	if tools.UsesClang() {
		judge = probe.ChooseClang
	}
	if err := judge(tools, said); err != nil {
		return 0, err
	}
	if err := tools.DeviceProblem(); err != nil {
		return 0, err
	}
	if tools.UsesClang() {
		if err := probe.JudgeCxxLibrary(tools, compiler, said); err != nil {
			return 0, err
		}
	}
	checkSplitting(tools, shared.output)
	return 0, os.WriteFile(shared.output, []byte(config.Encode(tools)), 0o666)
}

func (v *probeVerb) readRepository() (*config.Toolchain, error) {
	tools := &config.Toolchain{Repository: v.repository}
	tools.DeviceCompiler = v.deviceCompiler
	tools.HostCompiler.Path = v.hostCompiler
	files := map[string]any{path.Join(v.repository, config.ToolkitFile): &tools.Toolkit}
	if tools.UsesClang() {
		files[path.Join(v.repository, config.ClangFile)] = &tools.Clang
	}
	var ofMachine []config.Compiler
	files[path.Join(v.repository, config.MachineFile)] = &ofMachine
	var adapter config.Adapter
	if v.isCudacc {
		files[path.Join(path.Dir(v.hostCompiler), config.AdapterFile)] = &adapter
	}
	for file, content := range files {
		if err := config.Read(file, content); err != nil {
			return nil, err
		}
	}
	tools.Toolkit.AllowUnsupported = tools.Toolkit.AllowUnsupported || v.allowUnsupported
	if v.isCudacc {
		tools.HostCompiler = adapter.HostCompiler
	}
	// Bazel knows a compiler outside the workspace by its path alone.
	for _, known := range ofMachine {
		if filepath.IsAbs(v.hostCompiler) && isSameFile(known.Path, v.hostCompiler) {
			tools.HostCompiler.Identity = known.Identity
		}
	}
	return tools, nil
}

func (v *probeVerb) compiler(tools *config.Toolchain, shared *arguments) (probe.Compiler, error) {
	r, _, err := shared.request(argv.KernelDialectOf(v.msvc, tools.Toolkit.NvccSyntax))
	if err != nil {
		return probe.Compiler{}, err
	}
	r.HostFlags = argv.UnwrapForwarded(r.HostFlags)
	// These have no bearing on the answer, and would write files or need a target's headers.
	r.Take(func(option argv.Option) bool {
		return option.Is("-c", "-o", "-x", "-include", "-imacros", "-save-temps") || option.AsksForDependencies() ||
			option.IsCoverage()
	})
	config.SetVariables(tools.Variables())
	return probe.Compiler{Path: tools.HostCompiler.Path, Flags: r.HostFlags}, nil
}
