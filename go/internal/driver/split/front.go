package split

import (
	"errors"
	"maps"
	"os"
	"slices"

	"cuda_configure/go/internal/driver/run"
)

// Front is the first action under nvcc. It preprocesses the source, so that cicc and ptxas need no headers.
type Front struct {
	// Job is the whole compile. It is nil if the flags rule out a split compile.
	Job    *run.Job
	Source string
	// CheckHeaders runs once the compiler has read the headers.
	CheckHeaders run.Step
	// HostPiece gets the host code. DevicePieces, by architecture, get the input of cicc.
	HostPiece    string
	DevicePieces map[string]string
}

// Run returns the exit status. An error in the source fails this action, so Bazel keeps the later actions' results.
func (f Front) Run() (int, error) {
	if f.Job == nil {
		return 0, f.fallBack("")
	}
	return inScratchOf(f.Job, func(r *runner) error {
		err := f.prepare(r)
		if errors.As(err, new(unknownPlanError)) {
			return f.fallBack(Note(f.Source+" is", err))
		}
		return err
	})
}

func (f Front) fallBack(note string) error {
	err := piece{Whole: true, Messages: []byte(note)}.write(f.HostPiece)
	return errors.Join(err, piece{}.writeAll(slices.Collect(maps.Values(f.DevicePieces))...))
}

func (f Front) prepare(r *runner) error {
	plan, err := r.plan(f.Job, false)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(plan.Devices, func(d Device) bool { return f.DevicePieces[d.Arch] == "" }) {
		return f.fallBack("")
	}
	if err := r.runFront(plan); err != nil {
		return err
	}
	if err := run.Do(f.Job.WriteDependencies, f.CheckHeaders); err != nil {
		return err
	}
	for arch, name := range f.DevicePieces {
		if err := writeDeviceInput(plan, arch, name); err != nil {
			return err
		}
	}
	// The last action needs the host code, and the dependency files for its own check of the headers.
	isForHost := func(name string) bool {
		return isDependencyFile(name) || plan.Scratch+"/"+name == plan.Front[1].valueOf("--gen_c_file_name")
	}
	files, err := run.ReadFiles(plan.Scratch, isForHost)
	if err != nil {
		return err
	}
	return piece{Plan: plan, Messages: r.messages.Bytes(), files: files}.write(f.HostPiece)
}

// runFront preprocesses for each architecture while cudafe++ runs, which takes about as long as four such runs.
func (r *runner) runFront(plan *Plan) error {
	beside := &runner{supervisor: r.supervisor, scratch: r.scratch}
	var commands []Command
	for _, device := range plan.Devices {
		commands = append(commands, device.Preprocess)
	}
	done := make(chan error)
	go func() { done <- beside.run(plan.Env, commands...) }()
	err := r.run(plan.Env, plan.Front...)
	err = errors.Join(err, <-done)
	r.messages.Write(beside.messages.Bytes())
	return err
}

func writeDeviceInput(plan *Plan, arch, name string) error {
	device, isPlanned := plan.device(arch)
	if !isPlanned {
		return piece{}.write(name)
	}
	commands, planned := plan.withNumberedFiles(device)
	input := piece{Arch: arch, Commands: commands, Env: plan.Env, files: map[string][]byte{}}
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
