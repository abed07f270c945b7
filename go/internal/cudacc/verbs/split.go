package verbs

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path"
	"strings"

	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
	"cuda_configure/go/internal/driver/split"
)

// prepareVerb is nvcc's first action of a split compile. It takes the arguments of the last.
type prepareVerb struct {
	compileVerb
	hostPiece string
	// devicePieces are ARCH=FILE.
	devicePieces list
}

func (v *prepareVerb) declare(flags *flag.FlagSet) {
	v.compileVerb.declare(flags)
	flags.StringVar(&v.hostPiece, "host-piece", "", "")
	flags.Var(&v.devicePieces, "device-piece", "")
}

func (v *prepareVerb) run(shared *arguments) (int, error) {
	whole, err := v.whole(shared, "")
	if err != nil {
		return 0, err
	}
	front := split.Front{Source: v.source, HostPiece: v.hostPiece, DevicePieces: map[string]string{}}
	for _, each := range v.devicePieces {
		arch, file, _ := strings.Cut(each, "=")
		front.DevicePieces[arch] = file
	}
	if whole.canBeSplit {
		front.Job, front.Audit = whole.jobs[0], v.audit(whole.jobs[0])
	}
	status, err := front.Run()
	return status, errors.Join(err, run.CreateIfMissing(v.headers.unusedList).Do())
}

// audit returns the steps that turn the lists of headers in a job's scratch directory into the action's own.
func (v *compileVerb) audit(job *run.Job) []run.Step {
	var steps []run.Step
	for _, step := range job.After {
		if _, merges := step.(run.MergeDependencies); merges {
			steps = append(steps, step)
		}
	}
	return append(steps, v.headers)
}

// clangPtxVerb compiles one architecture's device code from the source. It takes the arguments of the last action.
type clangPtxVerb struct {
	compileVerb
	ptx  split.PTX
	arch string
	// passed is made by the architecture that reports mistakes, and every run of ptxas waits for it.
	passed string
}

func (v *clangPtxVerb) declare(flags *flag.FlagSet) {
	v.compileVerb.declare(flags)
	flags.StringVar(&v.ptx.Output, "ptx", "", "")
	flags.StringVar(&v.ptx.Rest, "rest", "", "")
	flags.StringVar(&v.arch, "arch", "", "")
	flags.StringVar(&v.passed, "passed", "", "")
}

func (v *clangPtxVerb) run(shared *arguments) (int, error) {
	reports, status := v.passed != "", 0
	whole, err := v.whole(shared, v.ptx.Output)
	if err == nil && whole.canBeSplit {
		job := whole.jobs[0]
		status, err = v.ptx.FromSource(split.Source{Job: job, Arch: v.arch, Audit: v.audit(job), Reports: reports})
	} else if err == nil || !reports {
		err = v.ptx.FallBack()
	}
	if reports {
		err = errors.Join(err, run.CreateIfMissing(v.passed).Do())
	}
	return status, errors.Join(err, run.CreateIfMissing(v.headers.unusedList).Do())
}

// pieceVerb goes on from a piece, and so needs only the toolkit. With a place for the rest it runs cicc, else ptxas.
type pieceVerb struct{ repository, input, rest string }

func (v *pieceVerb) declare(flags *flag.FlagSet) {
	flags.StringVar(&v.repository, "repository", "", "")
	flags.StringVar(&v.input, "input", "", "")
	flags.StringVar(&v.rest, "rest", "", "")
}

func (v *pieceVerb) run(shared *arguments) (int, error) {
	if err := reachToolkit(v.repository); err != nil {
		return 0, err
	}
	if v.rest == "" {
		return split.Assemble(v.input, shared.output)
	}
	return split.PTX{Output: shared.output, Rest: v.rest}.FromPiece(v.input)
}

// checkSplitting has the device compiler plan a compile, so that a plan which cannot be split is reported only once.
func checkSplitting(tools *config.Toolchain, output string) {
	known := tools.Support().Known()
	if tools.IsMSVC() || len(known) == 0 || reachToolkit(tools.Repository) != nil {
		return
	}
	r := &request.Request{Archs: request.Archs{FromTarget: known[len(known)/2].String()}}
	source := path.Join(run.ScratchFor(output), "empty.cu")
	c, err := request.CompileOf(r, source, output, false)
	if err != nil {
		return
	}
	jobs, err := compile.Kernels(tools, c)
	if err != nil {
		return
	}
	jobs[0].Files[source] = ""
	if reason := split.Check(jobs[0], tools.UsesClang()); reason != nil {
		tools.CompilesWhole = true
		fmt.Fprint(os.Stderr, split.Note("CUDA sources are", reason))
	}
}
