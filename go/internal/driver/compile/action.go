package compile

import (
	"cmp"
	"maps"
	"path"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/headers"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/driver/split"
)

// Action is a Bazel action of the CUDA rules that reads one source. It compiles the source whole, or is one step of a
// split compile.
type Action struct {
	Tools   *config.Toolchain
	Request *request.Request
	Source  string
	// HostProgram is the C++ toolchain's compiler for a C or assembly source. It is empty for a CUDA source.
	HostProgram string
	Headers     headers.Check
}

// Run makes the request's output. It uses the pieces of a split compile if it can, and else compiles the source whole.
// byProducts are further outputs, which it leaves empty if the compiler does not write them.
func (a *Action) Run(pieces, byProducts []string) (int, error) {
	jobs, canSplit, err := a.wholeCompile("")
	if err != nil {
		return 0, err
	}
	first, last := jobs[0], jobs[len(jobs)-1]
	if len(pieces) > 0 && canSplit {
		first.TryFirst = split.Finish{
			Jobs: jobs, Source: a.Source, Object: a.Request.Output, UsesClang: a.Tools.UsesClang(), Pieces: pieces,
		}.Try
	}
	if a.Tools.IsMSVC() {
		last.Then(func() error { return run.CreateIfMissing(a.Headers.UnusedList) })
	} else {
		last.Then(a.Headers.Do)
	}
	for _, file := range byProducts {
		last.Then(func() error { return run.CreateIfMissing(file) })
	}
	return run.Jobs(jobs, a.Request.ShowCommands)
}

// CudaRequest reads the configured architectures into the tools, and returns the request to compile the CUDA source.
func (a *Action) CudaRequest() (*request.Compile, error) {
	if err := config.Read(path.Join(a.Tools.Repository, config.KernelsFile), &a.Tools.Kernels); err != nil {
		return nil, err
	}
	return request.CompileOf(a.Request, a.Source, a.Request.Output, a.Tools.IsMSVC())
}

// wholeCompile returns the jobs that compile the source in one action, and completes a.Headers for them.
// The scratch directory is named after piece, or after the output if piece is "".
func (a *Action) wholeCompile(piece string) (jobs []*run.Job, canSplit bool, err error) {
	r := a.Request
	scratchName := cmp.Or(piece, r.Output)
	if a.HostProgram != "" {
		scratchName += ".host" // The program may be another cudacc, whose scratch directory has the output's name.
	}
	scratch := run.ScratchFor(scratchName)
	a.Headers.Source, a.Headers.ResponseFiles = a.Source, r.ResponseFiles
	a.Headers.System = headers.SystemOf(a.Tools, r, a.HostProgram)
	a.Headers.DependencyFile = scratch + "/all.dependencies"
	if a.Tools.IsMSVC() {
		// cl.exe lists headers on standard output, in the user's language. So every declared header counts as read.
		r.Take(argv.Named("-showIncludes"))
	}
	canSplit = canBeSplit(a.Tools, r)
	moduleMap, err := a.Headers.AddLayeringFlags(r, a.Tools.Repository, scratch)
	if err != nil {
		return nil, false, err
	}
	if a.HostProgram != "" {
		jobs = []*run.Job{a.hostJob(scratchName)}
	} else if jobs, err = a.cudaJobs(piece); err != nil {
		return nil, false, err
	}
	maps.Copy(jobs[0].Files, moduleMap)
	return jobs, canSplit, nil
}

func (a *Action) cudaJobs(piece string) ([]*run.Job, error) {
	c, err := a.CudaRequest()
	if err != nil {
		return nil, err
	}
	a.Headers.KeptDir = a.Tools.ToolkitDir()
	c.Piece = piece
	c.DependencyFlag = "-MD"
	c.Dependencies = run.DependencyFile{Path: a.Headers.DependencyFile, Target: "object"}
	return Kernels(a.Tools, c)
}

func (a *Action) hostJob(scratchName string) *run.Job {
	a.Tools.HostCompiler.Path = a.HostProgram
	if a.Tools.IsMSVC() {
		return Host(a.Tools, a.Request.HostFlags, scratchName)
	}
	a.Request.Take(argv.Option.AsksForDependencies)
	job := Host(a.Tools, a.Request.HostFlags, scratchName)
	a.Headers.KeepsAll = !argv.IsC(a.Source)
	job.Add("-MD", "-MF", a.Headers.DependencyFile)
	job.Files[a.Headers.DependencyFile] = "" // Assembly that is not preprocessed gets no dependency file.
	return job
}
