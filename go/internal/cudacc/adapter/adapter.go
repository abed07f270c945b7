// Package adapter is cudacc as the compiler and linker of our C++ toolchain. It reads a request out of a command line
// that was written for gcc or cl.exe.
package adapter

import (
	"errors"
	"path"
	"slices"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/dpcpp"
	"cuda_configure/go/internal/driver/link"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// Run serves one command line, and returns the exit status.
func Run(adapterFile string, args []string) (int, error) {
	tools, r, further, err := read(adapterFile, args)
	if err != nil {
		return 0, err
	}
	if source, _ := r.Source(); r.HasKernels() && r.Has("--print-missing-file-dependencies") {
		return compile.ListHeaders(tools, r, source) // hedron's extractor asks so, and nvcc has no such flag.
	}
	jobs, err := translate(tools, args, r, further)
	if err != nil {
		return 0, err
	}
	if len(jobs) == 0 {
		return process.Exec(tools.HostCompiler.Path, slices.Concat(languageFlags(tools, r), args))
	}
	return run.Jobs(jobs, r.ShowCommands)
}

// read also returns the further files that a kernel depends on.
func read(adapterFile string, args []string) (*config.Toolchain, *request.Request, []string, error) {
	tools := &config.Toolchain{Repository: path.Join(adapterFile, "../../..")}
	if err := config.Read(adapterFile, &tools.Adapter); err != nil {
		return nil, nil, nil, err
	}
	if tools.Problem != "" {
		return nil, nil, nil, errors.New(tools.Problem)
	}
	config.SetVariables(tools.HostCompiler.Environment())
	r, err := parse(tools, argv.DialectOf(tools.IsMSVC()), args)
	if err != nil {
		return nil, nil, nil, err
	}
	var further []string
	if tools.Sycl != nil || r.IsCudaCommand() || !r.Compiles {
		further, err = readDeviceFiles(tools, adapterFile, r)
	}
	return tools, r, further, err
}

// Read returns the tools and the request of a command line, and runs nothing.
func Read(adapterFile string, args []string) (*config.Toolchain, *request.Request, error) {
	tools, r, _, err := read(adapterFile, args)
	if err == nil && r.IsCudaCommand() {
		r, err = parse(tools, tools.KernelDialect(), args)
	}
	return tools, r, err
}

// Jobs translates a command line for tools that are fully known.
// No jobs means that the host compiler takes it as it is.
func Jobs(tools *config.Toolchain, args []string) ([]*run.Job, error) {
	r, err := parse(tools, argv.DialectOf(tools.IsMSVC()), args)
	if err != nil {
		return nil, err
	}
	return translate(tools, args, r, nil)
}

func parse(tools *config.Toolchain, dialect argv.Dialect, args []string) (*request.Request, error) {
	words, _, err := dialect.Expand(args)
	if err != nil {
		return nil, err
	}
	// cl.exe cannot read every response file of Bazel's.
	r := &request.Request{Rewritten: tools.IsMSVC() && !slices.Equal(args, words)}
	options := dialect.Split(words...)
	r.TensorFlowDefaults = slices.ContainsFunc(options, argv.Option.IsTensorFlowCudaFlag)
	if err := r.Add(options); err != nil {
		return nil, err
	}
	if r.HasKernels() && tools.Sycl == nil || !slices.ContainsFunc(options, argv.Option.IsForOffloading) {
		return r, nil
	}
	r = &request.Request{Rewritten: true}
	return r, r.Add(passOnOffloading(tools, options))
}

// passOnOffloading gives the compiler of a source without CUDA kernels clang's flags for accelerators.
// gcc has none of them, and gets what they hold for the host.
func passOnOffloading(tools *config.Toolchain, options []argv.Option) []argv.Option {
	takesThem := tools.HostCompiler.Kind == compilers.KindClang || tools.Sycl != nil
	var passed []argv.Option
	for _, option := range options {
		switch {
		case !takesThem && option.Is("-Xarch_host"):
			passed = append(passed, argv.SplitGcc(option.Value)...)
		case takesThem && option.IsForOffloading():
			option.ForHost = true
			passed = append(passed, option)
		default:
			passed = append(passed, option)
		}
	}
	return passed
}

// translate is given the command line as a plain compiler reads it, and the further files that a kernel depends on.
func translate(tools *config.Toolchain, args []string, r *request.Request, further []string) ([]*run.Job, error) {
	if tools.Sycl != nil {
		return translateSycl(tools, r)
	}
	if r.IsCudaCommand() {
		// Only now are all of nvcc's options known: plain C++ must not depend on the toolkit.
		withNvccs, err := parse(tools, tools.KernelDialect(), args)
		if err != nil {
			return nil, err
		}
		withNvccs.Archs.FromBuildFlag = r.Archs.FromBuildFlag
		r = withNvccs
	}
	switch {
	case r.HasKernels():
		c, err := request.CompileFromCommandLine(r, tools.IsMSVC())
		if err != nil {
			return nil, err
		}
		c.Dependencies.Extra = further
		return compile.Kernels(tools, c)
	case !r.Compiles && !tools.IsMSVC():
		return link.Program(tools, r)
	}
	if r.Rewritten || onlyChecks(r) {
		flags := slices.Concat(argv.SplitGcc(languageFlags(tools, r)...), r.HostFlags)
		return plain(compile.Host(tools, flags, r.Output), r), nil
	}
	return nil, nil
}

// languageFlags name the language of a C source, which a compiler such as g++ takes for C++.
func languageFlags(tools *config.Toolchain, r *request.Request) []string {
	source, _ := r.Source()
	if tools.IsMSVC() || !argv.IsC(source) || r.Has("-x") {
		return nil
	}
	return []string{"-x", "c"}
}

func translateSycl(tools *config.Toolchain, r *request.Request) ([]*run.Job, error) {
	dpcpp.DropUnknownFlags(tools, r)
	hasKernels := dpcpp.HasKernels(tools, r)
	if hasKernels {
		r.Take(argv.Option.ChecksLayering)
		compile.DropDefaultStandard(r)
	}
	if onlyChecks(r) || !hasKernels {
		return plain(dpcpp.Plain(tools, r), r), nil
	}
	c, err := request.CompileFromCommandLine(r, false)
	if err != nil {
		return nil, err
	}
	return dpcpp.Compile(tools, c), nil
}

// onlyChecks reports whether a command names an output that the compiler does not write, as parse_headers does.
func onlyChecks(r *request.Request) bool { return r.Output != "" && r.Has("-fsyntax-only") }

func plain(job *run.Job, r *request.Request) []*run.Job {
	if onlyChecks(r) {
		job.Then(run.CreateIfMissing(r.Output))
	}
	return []*run.Job{job}
}
