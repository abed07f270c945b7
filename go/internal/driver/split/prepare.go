package split

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"sync"

	"cuda_configure/go/internal/base/digest"
	"cuda_configure/go/internal/driver/run"
)

// Prepare is the first action under nvcc. It preprocesses the source, so that cudafe++ and cicc need no headers.
type Prepare struct {
	// Job is the whole compile, which makes Output. It is nil if the flags rule out a split compile.
	Job            *run.Job
	Source, Output string
	// CheckHeaders runs once the compiler has read the headers.
	CheckHeaders run.Step
	// OffersEarlyStub lets the action of cudafe++ make the stub too. See Front.
	OffersEarlyStub bool
	// PlanPiece gets the plan and the dependency files. FrontPiece gets the input of cudafe++, and DevicePieces, by
	// architecture, the input of cicc.
	PlanPiece, FrontPiece string
	DevicePieces          map[string]string
}

// Run returns the exit status. An error in the source fails this action, so Bazel keeps the later actions' results.
func (p Prepare) Run() (int, error) {
	if p.Job == nil {
		return 0, p.fallBack("")
	}
	return inScratchOf(p.Job, func(r *runner) error {
		err := p.prepare(r)
		if errors.As(err, new(unknownPlanError)) {
			return p.fallBack(Note(p.Source+" is", err))
		}
		return err
	})
}

func (p Prepare) fallBack(note string) error {
	err := piece{Whole: true, Messages: []byte(note)}.write(p.PlanPiece)
	return errors.Join(err, piece{}.writeAll(append(slices.Collect(maps.Values(p.DevicePieces)), p.FrontPiece)...))
}

func (p Prepare) prepare(r *runner) error {
	plan, err := r.plan(p.Job, false)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(plan.Devices, func(d Device) bool { return p.DevicePieces[d.Arch] == "" }) {
		return p.fallBack("")
	}
	if err := r.preprocess(plan); err != nil {
		return err
	}
	idFile := plan.Front.valueOf("--module_id_file_name")
	if err := os.WriteFile(idFile, []byte(moduleID(p.Source, p.Output)), 0o666); err != nil {
		return err
	}
	if err := run.Do(p.Job.WriteDependencies, p.CheckHeaders); err != nil {
		return err
	}
	for arch, name := range p.DevicePieces {
		if err := plan.writeInput(name, piece{Arch: arch}, plan.commandsOf(arch)); err != nil {
			return err
		}
	}
	front := plan.commandsOf(hostArch)
	if !p.OffersEarlyStub {
		front = front[:1]
	}
	if err := plan.writeInput(p.FrontPiece, piece{Arch: hostArch, Messages: r.messages.Bytes()}, front); err != nil {
		return err
	}
	// The last action needs the dependency files for its own check of the headers.
	files, err := run.ReadFiles(plan.Scratch, isDependencyFile)
	return cmp.Or(err, piece{Plan: plan, files: files}.write(p.PlanPiece))
}

// moduleID returns the text that nvcc puts into the names of a source's internal symbols, in nvcc's own format. In a
// whole compile cudafe++ makes it, so cicc must wait. This one differs between any two objects, and outlasts edits.
func moduleID(source, output string) string {
	name := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(path.Base(source), "_")
	hash := digest.Short(output)
	return fmt.Sprintf("_%s_%d_%s_%s", hash[:8], len(name), name, hash[8:])
}

// preprocess runs the preprocessor for the host and for each architecture, all at once.
func (r *runner) preprocess(plan *Plan) error {
	commands := []Command{plan.HostPreprocess}
	for _, device := range plan.Devices {
		commands = append(commands, device.Preprocess)
	}
	runners, errs := make([]runner, len(commands)), make([]error, len(commands))
	var group sync.WaitGroup
	for i, command := range commands {
		runners[i] = runner{supervisor: r.supervisor, scratch: r.scratch}
		group.Add(1)
		go func() {
			defer group.Done()
			errs[i] = runners[i].run(plan.Env, command)
		}()
	}
	group.Wait()
	for i := range runners {
		r.messages.Write(runners[i].messages.Bytes())
	}
	return errors.Join(errs...)
}

// writeInput writes a piece that has some commands of the plan, and the files that exist for them.
func (p *Plan) writeInput(name string, input piece, commands []Command) error {
	if len(commands) == 0 {
		return piece{}.write(name)
	}
	commands, planned := p.withNumberedFiles(commands)
	input.Commands, input.Env, input.files = commands, p.Env, map[string][]byte{}
	for numbered, file := range planned {
		content, err := os.ReadFile(file)
		if err == nil {
			input.files[numbered] = content
		} else if !errors.Is(err, os.ErrNotExist) { // A file that is missing is an output of the commands.
			return err
		}
	}
	return input.write(name)
}
