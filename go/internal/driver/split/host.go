package split

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/run"
)

// The files of the piece that has the host code's object.
const (
	objectFile       = "host.o"
	emptyFatbinFile  = "empty.fatbin"
	emptyWrapperFile = "empty.fatbin.c"
	usedStubFile     = "used.stub.c"
)

// HostDependencies is the dependency file of the host compile, in the scratch directory.
const HostDependencies = "host.d"

// Host is the action that compiles the host code. It embeds an empty fat binary, so it does not wait for ptxas; the
// last action puts the real one in its place.
type Host struct {
	// Jobs are the whole compile, which makes Object.
	Jobs      []*run.Job
	Object    string
	UsesClang bool
	// Pieces are empty under clang. Under nvcc they have the plan, the C++ code, and any stubs that cicc made.
	Pieces []string
	// CheckHeaders runs once the compiler has read the headers.
	CheckHeaders run.Step
	// Output gets the object, or nothing if the object is left to another action.
	Output string
}

// Run returns the exit status.
func (h Host) Run() (int, error) {
	pieces, err := readPieces(h.Pieces)
	if err != nil {
		return 0, err
	}
	if !h.UsesClang && !hasTurn(pieces) {
		return 0, h.Decline()
	}
	return inScratchOf(h.Jobs[0], func(r *runner) error {
		err := h.compile(r, pieces)
		// Under clang, the action of the first architecture reports a mistake in the source.
		if errors.Is(err, errWhole) || h.UsesClang && err != nil && !errors.Is(err, errInterrupted) {
			return h.Decline()
		}
		return err
	})
}

// Decline writes an output that leaves the host code to another action.
func (h Host) Decline() error { return piece{}.write(h.Output) }

// hasTurn reports whether nvcc's pieces have exactly one stub. A source with several architectures has two host
// actions: one takes only the early stub, and the other also cicc's, so only one of them compiles.
func hasTurn(pieces []piece) bool {
	if pieces[0].Plan == nil {
		return false
	}
	stubArch := pieces[0].Plan.stubDevice().Arch
	isEarly := len(pieces) == 2
	if pieces[1].HasStub {
		return isEarly
	}
	return slices.ContainsFunc(pieces, func(p piece) bool { return p.HasStub && p.Arch == stubArch })
}

func (h Host) compile(r *runner, pieces []piece) error {
	plan, err := r.planOf(h.Jobs[0], h.UsesClang, pieces)
	if err != nil {
		return err
	}
	r.messages.Reset() // The last action has the messages of the plan.
	if err := plan.unpack(pieces); err != nil {
		return err
	}
	fatbinary := slices.DeleteFunc(slices.Clone(plan.Finish[0]), func(word string) bool {
		return strings.HasPrefix(word, "--image")
	})
	quiet := &runner{supervisor: r.supervisor, scratch: r.scratch}
	if quiet.run(plan.Env, fatbinary) != nil {
		return errWhole
	}
	object := r.scratch + "/" + objectFile
	if err := h.runCompiler(r, plan, object); err != nil {
		return err
	}
	output := piece{Messages: r.messages.Bytes(), files: map[string][]byte{}}
	for name, file := range map[string]string{
		objectFile: object, emptyFatbinFile: plan.fatbin(), emptyWrapperFile: plan.wrapper(), usedStubFile: plan.stub(),
	} {
		if output.files[name], err = os.ReadFile(file); err != nil && file != "" {
			return errWhole
		}
	}
	if h.UsesClang {
		if output.files[HostDependencies], err = os.ReadFile(r.scratch + "/" + HostDependencies); err != nil {
			return err
		}
	}
	return errors.Join(h.CheckHeaders(), output.write(h.Output))
}

// runCompiler runs the rest of the whole compile, with another output.
func (h Host) runCompiler(r *runner, plan *Plan, object string) error {
	redirected := func(c Command) Command {
		c = slices.Clone(c)
		if i := slices.Index(c, "-o"); i >= 0 && c.output() == h.Object {
			c[i+1] = object
		}
		return c
	}
	for _, command := range plan.Finish[1:] {
		if err := r.run(plan.Env, redirected(command)); err != nil {
			return err
		}
	}
	// With strict warnings, nvcc's plan ends in preprocessed code, which a second job compiles.
	for i, job := range h.Jobs[1:] {
		if err := run.Do(h.Jobs[i].After...); err != nil {
			return err
		}
		r.job = job
		if err := r.run(nil, redirected(append(Command{job.Program}, job.Args...))); err != nil {
			return err
		}
	}
	if _, err := os.Stat(object); err != nil {
		return fmt.Errorf("%w: %w", errWhole, err)
	}
	return nil
}
