package split

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"runtime"
	"strconv"
	"strings"
	"time"

	"cuda_configure/go/internal/driver/run"
)

// Front is the action that runs cudafe++, which turns a CUDA source into C++ for the host compiler.
//
// That C++ includes a stub, with the code that launches each kernel. cicc writes the stub, but only its front end is
// needed for that. So if the machine has an idle core, this action runs that front end once more beside cudafe++, and
// the host compiler need not wait for the real cicc.
type Front struct {
	// Code gets the C++, and the early stub if there is one. Rest gets the messages. Passed is an empty file.
	Code, Rest, Passed string
}

// Run returns the exit status. An error in the source fails this action, so Bazel keeps the last cubins.
func (f Front) Run(name string) (int, error) {
	input, err := readPiece(name)
	if err != nil {
		return 0, err
	}
	return inScratch(run.ScratchFor(f.Code), func(r *runner) error {
		code := piece{Arch: input.Arch}
		r.messages.Write(input.Messages)
		if len(input.Commands) > 0 {
			if err := r.runFront(input, &code); err != nil {
				return err
			}
		}
		rest := piece{Messages: r.messages.Bytes()}
		return cmp.Or(code.write(f.Code), rest.write(f.Rest), run.CreateIfMissing(f.Passed))
	})
}

func (r *runner) runFront(input piece, code *piece) error {
	if err := input.unpack(func(name string) string { return path.Join(r.scratch, name) }); err != nil {
		return err
	}
	cudafe := input.Commands[0]
	frontIsRunning, frontEnded := context.WithCancel(context.Background())
	hasStub := make(chan bool)
	go func() {
		hasStub <- len(input.Commands) > 1 && earlyStubPays(frontIsRunning) && r.speculate(input.Env, input.Commands[1])
	}()
	err := r.run(input.Env, cudafe)
	frontEnded()
	code.HasStub = <-hasStub
	if err != nil {
		return err
	}
	cpp := path.Base(cudafe.valueOf("--gen_c_file_name"))
	code.files, err = r.readOutputs(func(name string) bool {
		return name == cpp || code.HasStub && name == input.Commands[1].stub()
	})
	if err == nil {
		code.files[cpp] = withoutDeviceCode(code.files[cpp])
	}
	return err
}

// earlyStubPays reports whether the source is large, and the machine has cores to spare for one more front end. It
// first waits, so that the source's other actions have started and a small source has ended.
var earlyStubPays = func(frontIsRunning context.Context) bool {
	select {
	case <-frontIsRunning.Done():
		return false
	case <-time.After(250 * time.Millisecond):
	}
	// The fourth field starts with the number of runnable threads, which includes the reader.
	text, _ := os.ReadFile("/proc/loadavg")
	fields := append(strings.Fields(strings.Replace(string(text), "/", " ", 1)), "", "", "", "")
	runnable, err := strconv.Atoi(fields[3])
	return err == nil && runnable-1 <= runtime.NumCPU()*3/4
}

// withoutDeviceCode removes the bodies of kernels and device functions, which cudafe++ keeps behind `#if 0`. An edit of
// a body then leaves the host compiler's input the same. Unless a line marker comes before the next code, blank lines
// take the body's place, so that no code moves. cudafe++ escapes line breaks in raw strings, so none looks like a body.
func withoutDeviceCode(cpp []byte) (kept []byte) {
	depth, removedLines := 0, 0
	for line := range bytes.Lines(cpp) {
		begins := func(text string) bool { return bytes.HasPrefix(line, []byte(text)) }
		if begins("#if 0\n") || depth > 0 && begins("#if") {
			depth++
		}
		switch {
		case depth > 0:
			removedLines++
			if begins("#endif") {
				depth--
			}
			continue
		case begins("# "):
			removedLines = 0
		case !begins("\n") && !begins("#pragma GCC diagnostic"):
			kept, removedLines = append(kept, strings.Repeat("\n", removedLines)...), 0
		}
		kept = append(kept, line...)
	}
	return kept
}
