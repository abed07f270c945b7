// Package adapter is cudacc in its role as the compiler and linker of the generated C++ toolchain. It reads a command
// line that Bazel wrote for gcc or cl.exe, and hands it to the device compiler, the device link or the host compiler.
package adapter

import (
	"cmp"
	"errors"
	"path"
	"slices"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/driver/sycl"
)

// language is what differs between a CUDA toolchain and a SYCL toolchain.
type language struct {
	// parse reads a command line. It calls load once, or never if the command depends on cudacc.json alone.
	parse func(tools *config.Toolchain, args []string, load loader) (*request.Request, error)
	// jobs returns none if the host compiler can take the command line unchanged.
	jobs func(tools *config.Toolchain, r *request.Request) ([]*run.Job, error)
}

// loader links the toolkit into the sandbox. Unless r is nil, it also reads the files of //device that r needs.
type loader func(r *request.Request) error

func languageOf(tools *config.Toolchain) language {
	if tools.Sycl != nil {
		return language{parseSycl, sycl.Jobs}
	}
	return language{parseCuda, cudaJobs}
}

// Run runs one command line, and returns the exit status. adapterFile is the cudacc.json beside the program.
func Run(adapterFile string, args []string) (int, error) {
	tools, r, err := Read(adapterFile, args)
	if err != nil {
		return 0, err
	}
	if source, _ := r.Source(); r.HasKernels() && r.Has("--print-missing-file-dependencies") {
		// hedron_compile_commands asks for a source's headers with this flag of gcc, which nvcc lacks.
		return compile.ListHeaders(tools, r, source)
	}
	jobs, err := languageOf(tools).jobs(tools, r)
	if err != nil {
		return 0, err
	}
	if len(jobs) == 0 {
		return process.Exec(tools.HostCompiler.Path, slices.Concat(languageFlags(tools, r), args))
	}
	return run.Jobs(jobs, r.ShowCommands)
}

// Read returns the tools and the request of a command line, and runs nothing.
func Read(adapterFile string, args []string) (*config.Toolchain, *request.Request, error) {
	tools := &config.Toolchain{Repository: path.Join(adapterFile, "../../..")}
	if err := config.Read(adapterFile, &tools.Adapter); err != nil {
		return nil, nil, err
	}
	if tools.Problem != "" {
		return nil, nil, errors.New(tools.Problem)
	}
	tools.SetVariables(path.Join("crosstool", path.Base(path.Dir(adapterFile)), config.AdapterFile))
	load := func(r *request.Request) error { return readDeviceFiles(tools, adapterFile, r) }
	r, err := languageOf(tools).parse(tools, args, load)
	return tools, r, err
}

func parseSycl(tools *config.Toolchain, args []string, load loader) (*request.Request, error) {
	r, err := request.Parse(argv.DialectOf(tools.IsMSVC()), args)
	if err := cmp.Or(err, load(nil)); err != nil {
		return nil, err
	}
	return passOffloadFlagsToHost(r, true)
}

// passOffloadFlagsToHost handles clang's offloading flags, such as -Xarch_host, in a command without CUDA kernels.
// A compiler that knows them gets them unchanged. Any other gets only the flag that follows each -Xarch_host.
func passOffloadFlagsToHost(r *request.Request, compilerKnowsThem bool) (*request.Request, error) {
	if !slices.ContainsFunc(r.Options, argv.Option.IsForOffloading) {
		return r, nil
	}
	var passed []argv.Option
	for _, option := range r.Options {
		if !compilerKnowsThem && option.Is("-Xarch_host") {
			passed = append(passed, argv.SplitGcc(option.Value)...)
			continue
		}
		option.ForHost = compilerKnowsThem && option.IsForOffloading()
		passed = append(passed, option)
	}
	r = &request.Request{Rewritten: true}
	return r, r.Add(passed)
}
