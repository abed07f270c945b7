// Package adapter is cudacc as the compiler and linker of our C++ toolchain. It reads a request out of a command line
// that was written for gcc or cl.exe.
package adapter

import (
	"errors"
	"path"
	"slices"

	"cuda_configure/go/internal/base/process"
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
	tools := &config.Toolchain{Repository: path.Join(adapterFile, "../../..")}
	if err := config.Read(adapterFile, &tools.Adapter); err != nil {
		return 0, err
	}
	if tools.Problem != "" {
		return 0, errors.New(tools.Problem)
	}
	tools.HostCompiler.PutToolsOnPath()
	r, err := parse(tools, args)
	if err != nil {
		return 0, err
	}
	var further []string
	if tools.Sycl != nil || r.HasKernels() || !r.Compiles {
		further, err = readDeviceFiles(tools, adapterFile, r)
		if err != nil {
			return 0, err
		}
	}
	jobs, err := translate(tools, r, further)
	if err != nil {
		return 0, err
	}
	if len(jobs) == 0 {
		return process.Become(tools.HostCompiler.Path, args)
	}
	return run.Jobs(jobs, r.ShowCommands)
}

// Jobs translates a command line for tools that are fully known.
// No jobs means that the host compiler takes it as it is.
func Jobs(tools *config.Toolchain, args []string) ([]*run.Job, error) {
	r, err := parse(tools, args)
	if err != nil {
		return nil, err
	}
	return translate(tools, r, nil)
}

func parse(tools *config.Toolchain, args []string) (*request.Request, error) {
	dialect := argv.DialectOf(tools.IsMSVC())
	words, _, err := dialect.Expand(args)
	if err != nil {
		return nil, err
	}
	// cl.exe cannot read every response file of Bazel's.
	r := &request.Request{Rewritten: tools.IsMSVC() && !slices.Equal(args, words)}
	return r, r.Add(dialect.Split(words...))
}

// translate is given the further files that a kernel depends on.
func translate(tools *config.Toolchain, r *request.Request, further []string) ([]*run.Job, error) {
	switch {
	case tools.Sycl != nil:
		return translateSycl(tools, r)
	case r.HasKernels():
		c, err := request.NewCompile(r, tools.IsMSVC())
		if err != nil {
			return nil, err
		}
		c.Dependencies.Further = further
		job, err := compile.Kernels(tools, c)
		return []*run.Job{job}, err
	case !r.Compiles && !tools.IsMSVC():
		return link.Program(tools, r)
	case r.Rewritten || onlyChecks(r):
		return plain(compile.Host(tools, r.HostFlags, r.Output), r), nil
	}
	return nil, nil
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
	c, err := request.NewCompile(r, false)
	if err != nil {
		return nil, err
	}
	return dpcpp.Compile(tools, c), nil
}

// onlyChecks reports whether a command names an output that the compiler does not write, as parse_headers does.
func onlyChecks(r *request.Request) bool { return r.Output != "" && r.Has("-fsyntax-only") }

func plain(job *run.Job, r *request.Request) []*run.Job {
	if onlyChecks(r) {
		job.Then(run.Ensure(r.Output))
	}
	return []*run.Job{job}
}
