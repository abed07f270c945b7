package split

import (
	"errors"
	"maps"
	"os"
	"slices"

	"cuda_configure/go/internal/driver/run"
)

// Front is nvcc's first action. It is the only one before the last that reads the source and its headers.
type Front struct {
	// Job compiles the source whole. It is nil if that is how it must be compiled.
	Job    *run.Job
	Source string
	// Audit is done once the headers have been read.
	Audit []run.Step
	// HostPiece gets the host code, and DevicePieces what each architecture's compile reads.
	HostPiece    string
	DevicePieces map[string]string
}

// Run returns the exit status. A mistake in the source fails here, so that Bazel keeps the later actions' results.
func (f Front) Run() (int, error) {
	if f.Job == nil {
		return 0, f.giveUp("")
	}
	return inScratchOf(f.Job, func(r *runner) error {
		err := f.prepare(r)
		if errors.As(err, new(notUnderstood)) {
			return f.giveUp(Note(f.Source+" is", err))
		}
		return err
	})
}

func (f Front) giveUp(note string) error {
	err := piece{Whole: true, Messages: []byte(note)}.write(f.HostPiece)
	return errors.Join(err, piece{}.writeAll(slices.Collect(maps.Values(f.DevicePieces))...))
}

func (f Front) prepare(r *runner) error {
	plan, err := r.plan(f.Job, false)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(plan.Devices, func(d Device) bool { return f.DevicePieces[d.Arch] == "" }) {
		return f.giveUp("")
	}
	if err := r.runFront(plan); err != nil {
		return err
	}
	if err := run.Do(f.Audit); err != nil {
		return err
	}
	for arch, name := range f.DevicePieces {
		if err := writeDeviceInput(plan, arch, name); err != nil {
			return err
		}
	}
	// The last action reads the host code, and the lists of headers for its own audit.
	isForHost := func(name string) bool {
		return isListOfHeaders(name) || plan.Scratch+"/"+name == plan.Front[1].valueOf("--gen_c_file_name")
	}
	files, err := readFiles(plan.Scratch, isForHost)
	if err != nil {
		return err
	}
	return piece{Plan: plan, Messages: r.messages.Bytes(), files: files}.write(f.HostPiece)
}

// runFront preprocesses for the architectures beside the host's front end, which takes about as long as four of them.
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
	commands, planned := plan.portable(device)
	input := piece{Arch: arch, Commands: commands, Env: plan.Env, files: map[string][]byte{}}
	for numbered, file := range planned {
		content, err := os.ReadFile(file)
		if err == nil {
			input.files[numbered] = content
		} else if !errors.Is(err, os.ErrNotExist) { // The others are its outputs.
			return err
		}
	}
	return input.write(name)
}
