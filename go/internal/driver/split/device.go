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
	// Stub gets the code that launches the kernels, which edits of their bodies do not change. It is "" under clang.
	Stub string
}

// write writes the outputs.
func (p PTX) write(ptx, rest, stub piece) error {
	err := errors.Join(ptx.write(p.Output), rest.write(p.Rest))
	if p.Stub == "" {
		return err
	}
	return errors.Join(err, stub.write(p.Stub))
}

// FromPiece runs cicc on a piece that nvcc's first action wrote. The last action reports any failure, once.
func (p PTX) FromPiece(name string) (int, error) {
	input, err := readPiece(name)
	if err != nil {
		return 0, err
	}
	return inScratch(run.ScratchFor(p.Output), func(r *runner) error {
		return p.deferFailure(p.compile(r, input), input)
	})
}

// deferFailure records a failed command in the outputs and returns nil, so that the last action reports the error.
func (p PTX) deferFailure(err error, input piece) error {
	if errors.Is(err, errFailed) {
		return p.write(piece{}, piece{Arch: input.Arch, Failed: failedCompile, files: input.files}, piece{})
	}
	return err
}

// FallBack writes outputs that make the last action compile the source whole.
func (p PTX) FallBack() error {
	return p.write(piece{}, piece{Whole: true}, piece{})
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
		return p.deferFailure(err, piece{Arch: source.Arch})
	})
}

func (p PTX) planAndCompile(r *runner, source Source) error {
	plan, err := r.plan(source.Job, true)
	if err != nil {
		return err
	}
	commands, _ := plan.withNumberedFiles(plan.commandsOf(source.Arch))
	if err := p.compile(r, piece{Arch: source.Arch, Commands: commands}); err != nil || len(commands) == 0 {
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
		return p.write(piece{}, piece{}, piece{})
	}
	compile, assemble := input.Commands[:1], input.Commands[1:]
	made, err := r.runOn(input, compile)
	if err != nil {
		return err
	}
	rest := maps.Clone(made)
	rewriteDependencyFiles(rest, r.scratch+"/", scratchToken)
	maps.DeleteFunc(made, func(name string, _ []byte) bool { return !mentions(assemble, name) })
	stub := compile[0].stub()
	return p.write(
		piece{Arch: input.Arch, Commands: assemble, Env: input.Env, files: made},
		piece{Arch: input.Arch, Messages: r.messages.Bytes(), files: rest},
		piece{Arch: input.Arch, HasStub: true, files: map[string][]byte{stub: rest[stub]}})
}

// runOn unpacks a piece, runs commands on its files, and returns the files that the commands made.
func (r *runner) runOn(input piece, commands []Command) (map[string][]byte, error) {
	if err := input.unpack(func(name string) string { return path.Join(r.scratch, name) }); err != nil {
		return nil, err
	}
	if err := r.run(input.Env, commands...); err != nil {
		return nil, err
	}
	return r.readOutputs(func(name string) bool {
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
			return piece{Arch: input.Arch, Failed: failedAssembly}.write(output)
		}
		if err != nil {
			return err
		}
		return piece{Arch: input.Arch, Messages: r.messages.Bytes(), files: made}.write(output)
	})
}
