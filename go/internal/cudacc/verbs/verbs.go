// Package verbs is cudacc as the rules of cuda:defs.bzl call it: `cudacc VERB --name=value...`.
// cuda/private/actions has the other side of each verb.
package verbs

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"

	"cuda_configure/go/internal/driver/argv"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
)

// verb declares its own arguments, and then runs.
type verb interface {
	declare(flags *flag.FlagSet)
	run(shared *arguments) (status int, err error)
}

// arguments are those of every verb.
type arguments struct {
	// toolchain is what the verb probe writes, and the others read.
	toolchain, output string
	// flags are the C++ toolchain's and the user's, and env is the toolchain's environment.
	flags, env list
}

// list is an argument that may be repeated.
type list []string

func (l *list) String() string { return strings.Join(*l, " ") }

func (l *list) Set(value string) error {
	*l = append(*l, value)
	return nil
}

var errUsage = errors.New("this program is for Bazel to run, " +
	"with a verb such as probe, compile or device-link, " +
	"or as a compiler from a directory that has " + config.AdapterFile)

// Run serves one command line, and returns the exit status.
func Run(args []string) (int, error) {
	verbs := map[string]verb{
		"probe":        &probeVerb{},
		"compile":      &compileVerb{},
		"check-header": &compileVerb{},
		"prepare":      &prepareVerb{},
		"clang-ptx":    &clangPtxVerb{},
		"piece":        &pieceVerb{},
		"device-link":  &deviceLinkVerb{},
		"link-guard":   &guardVerb{},
		"unhide":       &unhideVerb{},
		"bundle":       &bundleVerb{},
		"extension":    &extensionVerb{},
		"digest":       &digestVerb{},
		"embed":        &embedVerb{},
		"inspect":      &inspectVerb{},
		"disassemble":  &disassembleVerb{},
		"editor":       &editorVerb{},
		"survey-gpus":  &surveyVerb{},
	}
	if len(args) == 0 || verbs[args[0]] == nil {
		return 0, errUsage
	}
	chosen := verbs[args[0]]
	shared, err := readArguments(chosen, args[1:])
	if err != nil {
		return 0, fmt.Errorf("%s: %w", args[0], err)
	}
	if runtime.GOOS == "linux" {
		// As Bazel does for its own compiles. It keeps the sandbox's path out of debug information.
		os.Setenv("PWD", "/proc/self/cwd")
	}
	config.SetVariables(shared.env)
	return chosen.run(shared)
}

func readArguments(chosen verb, args []string) (*arguments, error) {
	shared := &arguments{}
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&shared.toolchain, "toolchain", "", "")
	flags.StringVar(&shared.output, "output", "", "")
	flags.Var(&shared.flags, "flag", "")
	flags.Var(&shared.env, "env", "")
	chosen.declare(flags)
	err := parse(flags, args)
	shared.flags = argv.SeparateValues(shared.flags)
	return shared, err
}

// Between these, each word is a --flag. Tools that read Bazel's actions, as editors' do, then find a compiler's flags.
const beginFlags, endFlags = argv.CudaccPrefix + "begin-flags", argv.CudaccPrefix + "end-flags"

func markFlags(args []string) []string {
	begin, end := slices.Index(args, beginFlags), slices.Index(args, endFlags)
	if begin < 0 || end < begin {
		return args
	}
	marked := slices.Clone(args[:begin])
	for _, word := range args[begin+1 : end] {
		marked = append(marked, "--flag="+word)
	}
	return append(marked, args[end+1:]...)
}

// parse also reads the files, with one argument to a line, into which Bazel moves a long command line.
func parse(flags *flag.FlagSet, args []string) error {
	var all []string
	for _, arg := range markFlags(args) {
		file, isFile := strings.CutPrefix(arg, "@")
		if !isFile {
			all = append(all, arg)
			continue
		}
		lines, err := readLines(file)
		if err != nil {
			return err
		}
		all = append(all, markFlags(lines)...)
	}
	if err := flags.Parse(all); err != nil {
		return err
	}
	if rest := flags.Args(); slices.Index(rest, "--print-missing-file-dependencies") > 0 {
		// hedron's extractor has the command from aquery, which shows the lists of files in it.
		return flags.Parse(rest[len(rest)-2:])
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("%q is no argument; a flag of a long command must not have a line break", flags.Arg(0))
	}
	return nil
}

func readLines(file string) ([]string, error) {
	text, err := os.ReadFile(file)
	return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' }), err
}

// tools reads the result of the probe, and makes the toolkit reachable.
func (a *arguments) tools() (*config.Toolchain, error) {
	tools := &config.Toolchain{}
	if err := config.Read(a.toolchain, tools); err != nil {
		return nil, err
	}
	config.SetVariables(tools.Variables())
	return tools, reachToolkit(tools.Repository)
}

// reachToolkit goes through one of the repository's declared files.
func reachToolkit(staged string) error {
	repository, err := config.FindRepository(staged+"/"+config.ToolkitFile, config.ToolkitFile)
	if err != nil {
		return err
	}
	return repository.LinkToolkit()
}

// request sorts the flags. It also returns the response files that they name.
func (a *arguments) request(dialect argv.Dialect) (*request.Request, []string, error) {
	words, files, err := dialect.Expand(a.flags)
	if err != nil {
		return nil, nil, err
	}
	r := &request.Request{}
	err = r.Add(dialect.Split(words...))
	r.Output = a.output
	return r, files, err
}
