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
	hostPiece := o.text("host-piece=FILE", "Gets the host code, for the verb compile. Required.")
	var pairs []string
	o.add(&pairs, "device-piece=ARCH=FILE", "Gets the preprocessed source for an architecture such as 90a.")
	return s.withAction(func(action *compile.Action) (int, error) {
		devicePieces := map[string]string{}
		for _, pair := range pairs {
			arch, file, _ := strings.Cut(pair, "=")
			devicePieces[arch] = file
		}
		return action.Prepare(*hostPiece, devicePieces)
	})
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
	return func() (int, error) {
		if err := config.LinkToolkitOf(*repository); err != nil {
			return 0, err
		}
		if *rest == "" {
			return split.Assemble(*input, *output)
		}
		return split.PTX{Output: *output, Rest: *rest}.FromPiece(*input)
	}
}
