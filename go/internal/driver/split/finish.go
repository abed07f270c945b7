package split

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/run"
)

// Finish is the last action, which makes the object from the pieces.
type Finish struct {
	// Jobs are the whole compile of Object, which runs if the pieces cannot be used.
	Jobs           []*run.Job
	Source, Object string
	UsesClang      bool
	Pieces         []string
}

// errWhole means that the pieces cannot be used.
var errWhole = errors.New("the source is to be compiled whole")

// Try is for run.Job.TryFirst. It runs fatbinary on the pieces, and the host compiler if no earlier action did.
func (f Finish) Try(supervisor *process.Supervisor) (outcome run.Outcome, err error) {
	r := &runner{supervisor: supervisor, scratch: f.Jobs[0].Scratch}
	err = f.fromPieces(r)
	switch {
	case errors.As(err, new(unknownPlanError)):
		fmt.Fprint(os.Stderr, Note(f.Source+" is", err))
		return run.Outcome{}, nil
	case errors.Is(err, errWhole):
		return run.Outcome{}, nil
	case errors.Is(err, errInterrupted):
		return run.Outcome{Done: true, Status: process.Interrupted}, nil
	case errors.Is(err, errFailed):
		return run.Outcome{Done: true, Status: 1, Messages: r.messages.String()}, nil
	}
	return run.Outcome{Done: true, Messages: r.messages.String()}, err
}

func (f Finish) fromPieces(r *runner) error {
	pieces, err := readPieces(f.Pieces)
	if err != nil {
		return err
	}
	plan, err := r.planOf(f.Jobs[0], f.UsesClang, pieces)
	if err != nil {
		return err
	}
	var host piece
	for _, each := range pieces {
		if each.files[objectFile] != nil {
			host = each
		} else {
			r.messages.Write(each.Messages)
		}
	}
	if err := plan.unpack(pieces); err != nil {
		return err
	}
	if i := slices.IndexFunc(pieces, func(p piece) bool { return p.Failed != "" }); i >= 0 {
		return r.repeatFailure(plan, pieces[i])
	}
	for _, device := range plan.Devices {
		if !slices.ContainsFunc(pieces, func(p piece) bool { return p.Arch == device.Arch }) {
			return errWhole
		}
	}
	if err := r.run(plan.Env, plan.Finish[0]); err != nil {
		return err
	}
	if object := plan.withRealFatbin(host); object != nil {
		r.messages.Write(host.Messages)
		f.skipLaterJobs()
		return os.WriteFile(f.Object, object, 0o666)
	}
	return r.run(plan.Env, plan.Finish[1:]...)
}

// skipLaterJobs drops the work that turns nvcc's preprocessed output into an object, as the host action has done it.
func (f Finish) skipLaterJobs() {
	for _, later := range f.Jobs[1:] {
		f.Jobs[0].After = []run.Step{f.Jobs[0].WriteDependencies}
		later.TryFirst = func(*process.Supervisor) (run.Outcome, error) { return run.Outcome{Done: true}, nil }
	}
}

// repeatFailure runs the step that failed in an earlier action, so that its error appears once and never comes from a
// cache. If the step now succeeds, the source is compiled whole.
func (r *runner) repeatFailure(plan *Plan, failed piece) error {
	device, isPlanned := plan.device(failed.Arch)
	commands := device.Assemble
	if failed.Failed == failedCompile {
		commands = []Command{device.Compile}
	}
	if isPlanned {
		if err := r.run(plan.Env, commands...); err != nil {
			return err
		}
	}
	return errWhole
}

// planOf returns the plan that nvcc's first action stored, or asks clang for its plan. It returns errWhole if an
// earlier action asked for a whole compile.
func (r *runner) planOf(job *run.Job, usesClang bool, pieces []piece) (plan *Plan, err error) {
	if !usesClang {
		plan = pieces[0].Plan
	} else if plan, err = r.plan(job, true); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(pieces, func(p piece) bool { return p.Whole }); i >= 0 {
		fmt.Fprint(os.Stderr, string(pieces[i].Messages))
		return nil, errWhole
	}
	return plan, nil
}
