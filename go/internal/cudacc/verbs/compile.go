package verbs

import (
	"cmp"
	"flag"
	"maps"
	"path"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/driver/split"
)

// compileVerb compiles one source, and tells Bazel which of the declared headers it did not read.
type compileVerb struct {
	source string
	// hostProgram is set for C and assembly, for which a C++ toolchain may have other programs than for C++.
	hostProgram                                     string
	emit, archs, archsSource, buildArchs            string
	relocatable, linkTimeOpt, deviceDebug, lineInfo bool
	// onlyListsHeaders is for hedron's extractor, which adds gcc's flags for that to each command.
	onlyListsHeaders bool
	// byProducts are outputs that a compiler may have nothing to write into.
	byProducts list
	// pieces are what the earlier actions of a split compile made.
	pieces  list
	headers headerAudit
	layers  layering
}

func (v *compileVerb) declare(flags *flag.FlagSet) {
	flags.StringVar(&v.source, "source", "", "")
	flags.StringVar(&v.hostProgram, "host-program", "", "")
	flags.StringVar(&v.emit, "emit", "", "")
	flags.StringVar(&v.archs, "archs", "", "")
	flags.StringVar(&v.archsSource, "archs-source", "", "")
	flags.StringVar(&v.buildArchs, "build-archs", "", "")
	flags.BoolVar(&v.relocatable, "rdc", false, "")
	flags.BoolVar(&v.linkTimeOpt, "lto", false, "")
	flags.BoolVar(&v.deviceDebug, "device-debug", false, "")
	flags.BoolVar(&v.lineInfo, "line-info", false, "")
	flags.BoolVar(&v.onlyListsHeaders, "M", false, "")
	flags.Bool("print-missing-file-dependencies", false, "")
	flags.Var(&v.byProducts, "by-product", "")
	flags.Var(&v.pieces, "piece", "")
	flags.Var(&v.headers.alsoRead, "also-reads", "")
	flags.StringVar(&v.headers.declaredList, "declared-headers", "", "")
	flags.StringVar(&v.layers.ownList, "own-headers", "", "")
	flags.StringVar(&v.layers.directList, "direct-headers", "", "")
	flags.StringVar(&v.headers.toolchainList, "toolchain-files", "", "")
	flags.StringVar(&v.headers.unusedList, "unused-headers", "", "")
}

func (v *compileVerb) run(shared *arguments) (int, error) {
	if v.onlyListsHeaders {
		return v.listHeaders(shared)
	}
	whole, err := v.whole(shared, "")
	if err != nil {
		return 0, err
	}
	first, last := whole.jobs[0], whole.jobs[len(whole.jobs)-1]
	if len(v.pieces) > 0 && whole.canBeSplit {
		usesClang := whole.tools.UsesClang()
		first.TryFirst = split.Finish{Job: first, Source: v.source, UsesClang: usesClang, Pieces: v.pieces}.Try
	}
	if whole.tools.IsMSVC() {
		last.Then(run.CreateIfMissing(v.headers.unusedList))
	} else {
		last.Then(v.headers)
	}
	for _, file := range v.byProducts {
		last.Then(run.CreateIfMissing(file))
	}
	return run.Jobs(whole.jobs, whole.showCommands)
}

func (v *compileVerb) listHeaders(shared *arguments) (int, error) {
	tools, r, err := v.read(shared)
	if err != nil {
		return 0, err
	}
	return compile.ListHeaders(tools, r, v.source)
}

// read returns the tools, and the request as the flags alone make it.
func (v *compileVerb) read(shared *arguments) (*config.Toolchain, *request.Request, error) {
	tools, err := shared.tools()
	if err != nil {
		return nil, nil, err
	}
	r, responseFiles, err := shared.request(tools.KernelDialect())
	v.headers.responseFiles = responseFiles
	return tools, r, err
}

// wholeCompile is how one action would compile the source.
type wholeCompile struct {
	tools                    *config.Toolchain
	jobs                     []*run.Job
	canBeSplit, showCommands bool
}

// whole takes the piece that names the scratch directory, or "" for the output.
func (v *compileVerb) whole(shared *arguments, piece string) (wholeCompile, error) {
	tools, r, err := v.read(shared)
	if err != nil {
		return wholeCompile{}, err
	}
	v.headers.source = v.source
	v.headers.system = systemHeadersOf(tools, r, v.hostProgram)
	scratch := run.ScratchFor(cmp.Or(piece, shared.output))
	if v.hostProgram != "" {
		scratch = run.ScratchFor(hostOutput(r))
	}
	v.headers.dependencyFile = scratch + "/all.dependencies"
	if tools.IsMSVC() {
		// Its list is on standard output, in the user's language. Without it, every declared header counts.
		r.Take(func(option argv.Option) bool { return option.Is("-showIncludes") })
	}
	whole := wholeCompile{tools: tools, canBeSplit: compile.CanBeSplit(tools, r), showCommands: r.ShowCommands}
	moduleMap, err := v.layers.check(r, v.headers, tools.Repository, scratch)
	if err != nil {
		return whole, err
	}
	if whole.jobs, err = v.jobs(tools, r, piece); err == nil {
		maps.Copy(whole.jobs[0].Files, moduleMap)
	}
	return whole, err
}

func (v *compileVerb) jobs(tools *config.Toolchain, r *request.Request, piece string) ([]*run.Job, error) {
	if v.hostProgram != "" {
		return []*run.Job{v.hostJob(tools, r)}, nil
	}
	c, err := v.ofKernels(tools, r)
	if err != nil {
		return nil, err
	}
	v.headers.keptDir = tools.ToolkitDir()
	c.Piece = piece
	c.DependencyFlag = "-MD"
	c.Dependencies = run.DependencyFile{Path: v.headers.dependencyFile, Target: "object"}
	return compile.Kernels(tools, c)
}

// ofKernels completes the tools, and adds the verb's own arguments to a request.
func (v *compileVerb) ofKernels(tools *config.Toolchain, r *request.Request) (*request.Compile, error) {
	if err := config.Read(path.Join(tools.Repository, config.KernelsFile), &tools.Kernels); err != nil {
		return nil, err
	}
	r.Emit = v.emit
	r.Archs.FromTarget = cmp.Or(v.archs, r.Archs.FromTarget)
	r.Archs.TargetSource = v.archsSource
	r.Archs.FromBuildFlag = v.buildArchs
	r.LinkTimeOpt = r.LinkTimeOpt || v.linkTimeOpt
	r.Relocatable = r.Relocatable || v.relocatable
	r.DeviceDebug = r.DeviceDebug || v.deviceDebug
	r.LineInfo = r.LineInfo || v.lineInfo
	return request.CompileOf(r, v.source, r.Output, tools.IsMSVC())
}

func (v *compileVerb) hostJob(tools *config.Toolchain, r *request.Request) *run.Job {
	tools.HostCompiler.Path = v.hostProgram
	if tools.IsMSVC() {
		return compile.Host(tools, r.HostFlags, r.Output)
	}
	r.Take(argv.Option.AsksForDependencies)
	job := compile.Host(tools, r.HostFlags, hostOutput(r))
	v.headers.keepsAll = path.Ext(v.source) != ".c"
	job.Add("-MD", "-MF", v.headers.dependencyFile)
	job.Files[v.headers.dependencyFile] = "" // Assembly without a preprocessor writes none.
	return job
}

// hostOutput names a scratch directory. The program may be the cudacc of our C++ toolchain, which takes the output's.
func hostOutput(r *request.Request) string { return r.Output + ".host" }
