package split

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"

	"cuda_configure/go/internal/base/process"
	"cuda_configure/go/internal/driver/run"
)

// Finish is the last action, which makes the object from the pieces.
type Finish struct {
	// Job is the whole compile, which runs if the pieces cannot be used.
	Job       *run.Job
	Source    string
	UsesClang bool
	Pieces    []string
}

// Try is for run.Job.TryFirst. It runs fatbinary and the host compile on the pieces, if all of them are usable.
func (f Finish) Try(supervisor *process.Supervisor) (outcome run.Outcome, err error) {
	r := &runner{supervisor: supervisor, scratch: f.Job.Scratch}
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

var errWhole = errors.New("the source is to be compiled whole")

func (f Finish) fromPieces(r *runner) error {
	pieces, err := f.read()
	if err != nil {
		return err
	}
	plan := pieces[0].Plan
	if f.UsesClang {
		if plan, err = r.plan(f.Job, true); err != nil {
			return err
		}
	}
	if i := slices.IndexFunc(pieces, func(p piece) bool { return p.Whole }); i >= 0 {
		os.Stderr.Write(pieces[i].Messages) // Only the first piece, of nvcc's host code, may have a note.
		return errWhole
	}
	for _, device := range plan.Devices {
		if !slices.ContainsFunc(pieces, func(p piece) bool { return p.Arch == device.Arch }) {
			return errWhole
		}
	}
	for _, each := range pieces {
		r.messages.Write(each.Messages)
		rewriteDependencyFiles(each.files, scratchToken, plan.Scratch+"/")
		if err := each.unpack(plan.pathsOf(each)); err != nil {
			return err
		}
	}
	return r.run(plan.Env, plan.Finish...)
}

func (f Finish) read() ([]piece, error) {
	var pieces []piece
	for _, name := range f.Pieces {
		each, err := readPiece(name)
		if err != nil {
			return nil, err
		}
		if each.Failed {
			return nil, errWhole
		}
		pieces = append(pieces, each)
	}
	return pieces, nil
}

// pathsOf returns a function that maps each file of a piece to its path in the plan's commands.
func (p *Plan) pathsOf(each piece) func(name string) string {
	device, isOfDevice := p.device(each.Arch)
	if !isOfDevice {
		return func(name string) string { return path.Join(p.Scratch, name) }
	}
	_, planned := p.withNumberedFiles(device)
	return func(name string) string { return planned[name] }
}
