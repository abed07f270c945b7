package split

import (
	"errors"
	"maps"
	"path"

	"cuda_configure/go/internal/driver/run"
)

// PTX is the action that compiles one architecture's device code.
type PTX struct {
	// Output gets what ptxas reads, which an edit of host code leaves as it is. Rest gets all else.
	Output, Rest string
}

// FromPiece runs cicc on what nvcc's front left. It leaves a failure to the last action, which reports it once.
func (p PTX) FromPiece(name string) (int, error) {
	input, err := readPiece(name)
	if err != nil {
		return 0, err
	}
	return inScratch(run.ScratchFor(p.Output), func(r *runner) error { return p.deferred(p.compile(r, input)) })
}

func (p PTX) deferred(err error) error {
	if errors.Is(err, errFailed) {
		return errors.Join(piece{}.write(p.Output), piece{Whole: true, Failed: true}.write(p.Rest))
	}
	return err
}

// FallBack has the source compiled whole.
func (p PTX) FallBack() error {
	return errors.Join(piece{}.write(p.Output), piece{Whole: true}.write(p.Rest))
}

// Source is what clang compiles an architecture from.
type Source struct {
	// Job compiles the source whole, in a scratch directory of this action's.
	Job  *run.Job
	Arch string
	// Audit is done once the headers have been read.
	Audit []run.Step
	// Reports is set for one of a source's architectures, which fails at a mistake. The others leave it to that one.
	Reports bool
}

// FromSource runs clang's compile of one architecture.
func (p PTX) FromSource(source Source) (int, error) {
	return inScratchOf(source.Job, func(r *runner) error {
		err := p.planAndCompile(r, source)
		if errors.As(err, new(notUnderstood)) {
			return p.FallBack() // The last action finds the same, and says so.
		}
		if source.Reports {
			return err
		}
		return p.deferred(err)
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
	commands, _ := plan.portable(device)
	if err := p.compile(r, piece{Arch: source.Arch, Commands: commands}); err != nil {
		return err
	}
	err = run.Do(source.Audit)
	if err != nil && !source.Reports {
		return errFailed
	}
	return err
}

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
	moveListedHeaders(rest, r.scratch+"/", inPiece)
	maps.DeleteFunc(made, func(name string, _ []byte) bool { return !mentions(assemble, name) })
	return errors.Join(
		piece{Arch: input.Arch, Commands: assemble, Env: input.Env, files: made}.write(p.Output),
		piece{Arch: input.Arch, Messages: r.messages.Bytes(), files: rest}.write(p.Rest))
}

// runOn runs some of a piece's commands on its files, and returns the files that they made.
func (r *runner) runOn(input piece, commands []Command) (map[string][]byte, error) {
	if err := input.unpack(func(name string) string { return path.Join(r.scratch, name) }); err != nil {
		return nil, err
	}
	if err := r.run(input.Env, commands...); err != nil {
		return nil, err
	}
	return readFiles(r.scratch, func(name string) bool {
		_, isInput := input.files[name]
		return !isInput && mentions(commands, name)
	})
}

// Assemble is the action that runs ptxas for one architecture. It leaves a failure to the last action too.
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
