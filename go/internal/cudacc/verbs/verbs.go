// Package verbs is cudacc as the CUDA rules call it: `cudacc VERB --name=value...`. Each verb declares its options
// and hands the work to driver or tools. The Starlark that passes these options is in cuda/private.
package verbs

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"cuda_configure/go/internal/driver/config"
)

// verb is one command of cudacc.
type verb struct {
	name string
	// declare adds the verb's options, and returns the function that runs the verb once they are parsed.
	declare func(o *options) runFunc
	summary string
}

type runFunc func() (status int, err error)

var verbs = []verb{
	{"probe", probeVerb, "Checks that a C++ toolchain suits the toolkit, and describes both for the other verbs."},
	{"compile", compileVerb, "Compiles one source, or finishes a split compile, and checks which headers it read."},
	{"check-header", compileVerb, "Compiles a header alone, for parse_headers. Its options are those of compile."},
	{"prepare", prepareVerb, "Starts a split compile under nvcc: preprocesses a source for each architecture."},
	{"front", frontVerb, "Continues a split compile under nvcc: runs cudafe++, which makes the host's C++ code."},
	{"host", hostVerb, "Compiles the host code of a split compile, with an empty fat binary."},
	{"clang-ptx", clangPtxVerb, "Starts a split compile under clang: makes a source's PTX for one architecture."},
	{"piece", pieceVerb, "Continues a split compile for one architecture: runs cicc or ptxas."},
	{"device-link", deviceLinkVerb, "Links relocatable device code into an object, which is empty if there is none."},
	{"link-guard", linkGuardVerb, "Makes an archive that fails a host link whose device link is missing."},
	{"unhide", unhideVerb, "Copies a static library, and makes its hidden symbols visible."},
	{"bundle", bundleVerb, "Copies a program with its runfiles and libraries into a directory or a tar file."},
	{"extension", extensionVerb, "Copies a Python extension, and points its search path at NVIDIA's wheels."},
	{"digest", digestVerb, "Writes the SHA-256 of each of some files, so that one input can stand for them all."},
	{"embed", embedVerb, "Writes a file's bytes as the items of a C++ array."},
	{"inspect", inspectVerb, "Repeats a compile to collect its PTX, cubins or intermediate files."},
	{"disassemble", disassembleVerb, "Writes the machine code of each cubin in a directory as text."},
	{"editor", editorVerb, "Writes compile_commands.json into the workspace. Start it with `bazel run`."},
	{"survey-gpus", surveyGPUsVerb, "Prints, as JSON, the GPUs that this machine's tests can use."},
}

const usage = `Usage: cudacc VERB [OPTION]...

The CUDA rules for Bazel run cudacc to compile and link. "cudacc VERB --help" lists a verb's options.
A copy of cudacc beside a ` + config.AdapterFile + ` is a C++ toolchain's compiler, and takes gcc's command line.

Verbs:
`

// Run runs one command line, and returns the exit status. Help goes to stdout.
func Run(args []string, stdout io.Writer) (int, error) {
	if len(args) > 0 && (args[0] == "--help" || args[0] == "-h") {
		fmt.Fprint(stdout, usage)
		for _, each := range verbs {
			fmt.Fprintf(stdout, "  %-13s %s\n", each.name, each.summary)
		}
		return 0, nil
	}
	i := slices.IndexFunc(verbs, func(each verb) bool { return len(args) > 0 && each.name == args[0] })
	if i < 0 {
		return 0, errors.New("the first argument must be a verb; `cudacc --help` lists them")
	}
	var o options
	run := verbs[i].declare(&o)
	err := o.parse(args[1:])
	if errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(stdout, "Usage: cudacc %s [OPTION]...\n\n%s\n%s", args[0], verbs[i].summary, o.help())
		return 0, nil
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", args[0], err)
	}
	if runtime.GOOS == "linux" {
		// This keeps the sandbox's path out of debug information. Bazel does the same for its own compiles.
		os.Setenv("PWD", "/proc/self/cwd")
	}
	return run()
}
