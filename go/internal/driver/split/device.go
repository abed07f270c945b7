// This file has the actions that work on one architecture: making PTX, and assembling it.

package split

import (
	"errors"
	"maps"
	"path"

	"cuda_configure/go/internal/driver/run"
)

// PTX is the action that compiles one architecture's device code.
type PTX struct {
	// Output gets the PTX, which edits of host code do not change. Rest gets the messages and all other files.
	Output, Rest string
}

// FromPiece runs cicc on a piece that nvcc's first action wrote. The last action reports any failure, once.
func (p PTX) FromPiece(name string) (int, error) {
	input, err := readPiece(name)
	if err != nil {
		return 0, err
	}
	return inScratch(run.ScratchFor(p.Output), func(r *runner) error { return p.deferFailure(p.compile(r, input)) })
}

// deferFailure records a failed command in the outputs and returns nil, so that the last action reports the error.
func (p PTX) deferFailure(err error) error {
	if errors.Is(err, errFailed) {
		return errors.Join(piece{}.write(p.Output), piece{Whole: true, Failed: true}.write(p.Rest))
	}
	return err
}

// FallBack writes outputs that make the last action compile the source whole.
func (p PTX) FallBack() error {
	return errors.Join(piece{}.write(p.Output), piece{Whole: true}.write(p.Rest))
}

// Source is the input of clang's compile of one architecture.
type Source struct {
	// Job is the whole compile, with a scratch directory that only this action uses.
	Job  *run.Job
	Arch string
	// CheckHeaders runs once the compiler has read the headers.
	CheckHeaders run.Step
	// ReportsErrors is set for the one architecture whose action fails at an error in the source. The others succeed.
	ReportsErrors bool
}

// FromSource runs clang's compile of one architecture.
func (p PTX) FromSource(source Source) (int, error) {
	return inScratchOf(source.Job, func(r *runner) error {
		err := p.planAndCompile(r, source)
		if errors.As(err, new(unknownPlanError)) {
			return p.FallBack() // The last action reads the same plan, and prints the note.
		}
		if source.ReportsErrors {
			return err
		}
		return p.deferFailure(err)
	})
}

func (p PTX) planAndCompile(r *runner, source Source) error {
	plan, err := r.plan(source.Job, true)
	if err != nil {
		return err
	}
	device, isPlanned := plan.device(source.Arch)
	if !isPlanned {
		return piece{}.writeAll(p.Output, p.Rest)
	}
	commands, _ := plan.withNumberedFiles(device)
	if err := p.compile(r, piece{Arch: source.Arch, Commands: commands}); err != nil {
		return err
	}
	err = run.Do(source.Job.WriteDependencies, source.CheckHeaders)
	if err != nil && !source.ReportsErrors {
		return errFailed
	}
	return err
}

// compile runs the piece's first command, which makes PTX, and leaves the ptxas commands for the next action.
func (p PTX) compile(r *runner, input piece) error {
	if len(input.Commands) == 0 {
		return piece{}.writeAll(p.Output, p.Rest)
	}
	compile, assemble := input.Commands[:1], input.Commands[1:]
	made, err := r.runOn(input, compile)
	if err != nil {
		return err
	}
	rest := maps.Clone(made)
	rewriteDependencyFiles(rest, r.scratch+"/", scratchToken)
	maps.DeleteFunc(made, func(name string, _ []byte) bool { return !mentions(assemble, name) })
	return errors.Join(
		piece{Arch: input.Arch, Commands: assemble, Env: input.Env, files: made}.write(p.Output),
		piece{Arch: input.Arch, Messages: r.messages.Bytes(), files: rest}.write(p.Rest))
}

// runOn unpacks a piece, runs commands on its files, and returns the files that the commands made.
func (r *runner) runOn(input piece, commands []Command) (map[string][]byte, error) {
	if err := input.unpack(func(name string) string { return path.Join(r.scratch, name) }); err != nil {
		return nil, err
	}
	if err := r.run(input.Env, commands...); err != nil {
		return nil, err
	}
	return run.ReadFiles(r.scratch, func(name string) bool {
		_, isInput := input.files[name]
		return !isInput && mentions(commands, name)
	})
}

// Assemble is the action that runs ptxas for one architecture. The last action reports any failure.
func Assemble(name, output string) (int, error) {
	input, err := readPiece(name)
	if err != nil {
		return 0, err
	}
	return inScratch(run.ScratchFor(output), func(r *runner) error {
		made, err := r.runOn(input, input.Commands)
		if errors.Is(err, errFailed) {
			return piece{Whole: true, Failed: true}.write(output)
		}
		if err != nil {
			return err
		}
		return piece{Arch: input.Arch, Messages: r.messages.Bytes(), files: made}.write(output)
	})
}
