// This file has the verbs of a split compile that come before the last. Package split explains the pieces.

package verbs

import (
	"strings"

	"cuda_configure/go/internal/driver/compile"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/split"
)

func prepareVerb(o *options) runFunc {
	s := declareSourceOptions(o)
	prepare := split.Prepare{DevicePieces: map[string]string{}}
	o.add(&prepare.PlanPiece, "plan-piece=FILE", "Gets nvcc's commands, for the verbs host and compile. Required.")
	o.add(&prepare.FrontPiece, "front-piece=FILE", "Gets the source preprocessed for the host. Required.")
	var pairs []string
	o.add(&pairs, "device-piece=ARCH=FILE", "Gets the preprocessed source for an architecture such as 90a.")
	return s.withAction(func(action *compile.Action) (int, error) {
		for _, pair := range pairs {
			arch, file, _ := strings.Cut(pair, "=")
			prepare.DevicePieces[arch] = file
		}
		return action.Prepare(prepare)
	})
}

func frontVerb(o *options) runFunc {
	repository := o.text("repository=DIR", repositoryHelp)
	input := o.text("input=FILE", "The front piece of the verb prepare. Required.")
	var front split.Front
	o.add(&front.Code, "output=FILE", "Gets the C++ code, for the verb host. Required.")
	o.add(&front.Rest, "rest=FILE", "Gets the messages, for the verb compile. Required.")
	o.add(&front.Passed, "passed=FILE", "An empty file, which is written if the source has no error. Required.")
	return func() (int, error) {
		if err := config.LinkToolkitOf(*repository); err != nil {
			return 0, err
		}
		return front.Run(*input)
	}
}

func hostVerb(o *options) runFunc {
	s := declareSourceOptions(o)
	var pieces []string
	o.add(&pieces, "piece=FILE", "Under nvcc, in order: the plan, the C++ code, and any stubs of cicc.")
	output := o.text("host-piece=FILE", "Gets the object without device code, for the verb compile. Required.")
	return s.withAction(func(action *compile.Action) (int, error) { return action.HostCode(pieces, *output) })
}

func clangPtxVerb(o *options) runFunc {
	s := declareSourceOptions(o)
	var ptx split.PTX
	arch := o.text("arch=ARCH", "The architecture to compile for, such as 90a. Required.")
	o.add(&ptx.Output, "ptx=FILE", "Gets the PTX, for the verb piece. Required.")
	o.add(&ptx.Rest, "rest=FILE", "Gets the messages and all other files, for the verb compile. Required.")
	stamp := o.text("passed=FILE", "A stamp to write. Errors then fail this action. Default: another reports them.")
	return s.withAction(func(action *compile.Action) (int, error) { return action.ClangPTX(ptx, *arch, *stamp) })
}

func pieceVerb(o *options) runFunc {
	repository := o.text("repository=DIR", repositoryHelp)
	input := o.text("input=FILE", "The piece to continue from: a preprocessed source, or PTX. Required.")
	output := o.text("output=FILE", "Gets the next piece: PTX, or a cubin. Required.")
	rest := o.text("rest=FILE", "Runs cicc, and gets its messages and other files. Default: runs ptxas.")
	stub := o.text("stub=FILE", "Gets the stub that cicc writes, for the verb host. Required with --rest.")
	return func() (int, error) {
		if err := config.LinkToolkitOf(*repository); err != nil {
			return 0, err
		}
		if *rest == "" {
			return split.Assemble(*input, *output)
		}
		return split.PTX{Output: *output, Rest: *rest, Stub: *stub}.FromPiece(*input)
	}
}
