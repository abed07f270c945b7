// Package cli is cudaconf's flags and printing.
package cli

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/diag"
	"cuda_configure/go/internal/host"
	"cuda_configure/go/internal/settings"
	"cuda_configure/go/internal/stored"
)

// The exit statuses.
const (
	Success       = 0
	Misconfigured = 1
	WrongUsage    = 2
)

// Program is one run of cudaconf.
type Program struct {
	Release        string
	Environ        []string
	Stdout, Stderr io.Writer
	// Terminal says whether Stdout is one.
	Terminal bool
}

// invocation is a command with its flags read.
type invocation struct {
	Program
	host  *host.Host
	input settings.Input
	args  []string

	root, system, settingsFile, from, out string
	asJSON, deferErrors, sycl             bool
}

type command struct {
	name, synopsis, summary string
	flags                   []string
	takesArgs               bool
	run                     func(*invocation) int
}

var commands = []command{
	{name: "doctor", synopsis: "[--json]", summary: "Report what was found, try each compiler, and explain every problem.", flags: []string{"json", "from"}, run: runDoctor},
	{name: "detect", summary: "Print the toolkit, its components and the compilers as JSON.", flags: []string{"sycl"}, run: runDetect},
	{name: "substitutions", summary: "Print the value of each %{key} of the templates as JSON.", flags: []string{"from", "sycl"}, run: runSubstitutions},
	{
		name: "generate", synopsis: "--out DIR", summary: "Link the toolkit into DIR; print the substitutions and the files to watch.",
		flags: []string{"out", "from", "defer-errors", "sycl"}, run: runGenerate,
	},
	{name: "save", synopsis: "--out DIR", summary: "Store the configuration in DIR, for TF_CUDA_CONFIG_REPO.", flags: []string{"out"}, run: runSave},
	{
		name: "find-cuda-config", synopsis: "LIBRARY...", summary: "Print the lines of TensorFlow's script, for cuda, cudnn, nccl or tensorrt.",
		takesArgs: true, run: runFindConfig,
	},
}

func usage() string {
	text := "Usage: cudaconf COMMAND [--root DIR] [--os linux|darwin|windows]\n\n"
	for _, c := range commands {
		text += fmt.Sprintf("  %-30s%s\n", c.name+" "+c.synopsis, c.summary)
	}
	return text + `
  --root DIR                    Inspect a tree as if it were /. Nothing is run.
  --os SYSTEM                   The system that the tree is of.
  --sycl                        With detect, substitutions and generate: SYCL in place of CUDA.
  --version                     Print the release.

Settings are variables such as CUDA_TOOLKIT_PATH and TF_CUDA_COMPUTE_CAPABILITIES.
Exit status: 0, 1 for a configuration problem, 2 for wrong usage.
`
}

func (p Program) misuse(format string, args ...any) int {
	fmt.Fprintf(p.Stderr, "cudaconf: %s\n\n%s", fmt.Sprintf(format, args...), usage())
	return WrongUsage
}

// Run returns the exit status.
func (p Program) Run(args []string) int {
	in := &invocation{Program: p}
	flags := flag.NewFlagSet("cudaconf", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&in.root, "root", "", "")
	flags.StringVar(&in.system, "os", string(host.Running()), "")
	flags.StringVar(&in.settingsFile, "settings", "", "")
	flags.StringVar(&in.from, "from", "", "")
	flags.StringVar(&in.out, "out", "", "")
	flags.BoolVar(&in.asJSON, "json", false, "")
	flags.BoolVar(&in.deferErrors, "defer-errors", false, "")
	flags.BoolVar(&in.sycl, "sycl", false, "")
	showVersion := flags.Bool("version", false, "")
	var words []string
	for { // Flags may stand before, between and after the words.
		err := flags.Parse(args)
		if errors.Is(err, flag.ErrHelp) || flags.Arg(0) == "help" {
			fmt.Fprint(p.Stdout, usage())
			return Success
		} else if err != nil {
			return p.misuse("%v", err)
		} else if flags.NArg() == 0 {
			break
		}
		words, args = append(words, flags.Arg(0)), flags.Args()[1:]
	}
	if *showVersion || slices.Equal(words, []string{"version"}) {
		fmt.Fprintln(p.Stdout, "cudaconf", p.Release)
		return Success
	}
	if len(words) == 0 {
		return p.misuse("name a command")
	}
	i := slices.IndexFunc(commands, func(c command) bool { return c.name == words[0] })
	if i < 0 {
		return p.misuse("%q is not a command", words[0])
	}
	in.args = words[1:]
	if err := in.validate(commands[i], flags); err != nil {
		return p.misuse("%v", err)
	}
	if problem := in.readInput(); problem != nil {
		return in.fail(diag.List{problem})
	}
	if in.sycl {
		return runSycl(in, words[0])
	}
	return commands[i].run(in)
}

func (in *invocation) validate(c command, flags *flag.FlagSet) (err error) {
	flags.Visit(func(f *flag.Flag) {
		if !slices.Contains(append([]string{"root", "os", "settings"}, c.flags...), f.Name) {
			err = fmt.Errorf("%s does not take --%s", c.name, f.Name)
		}
	})
	system := host.OS(strings.ToLower(in.system))
	switch {
	case err != nil:
		return err
	case len(in.args) > 0 && !c.takesArgs:
		return fmt.Errorf("%s does not take the argument %q", c.name, in.args[0])
	case len(in.args) == 0 && c.takesArgs || in.out == "" && strings.Contains(c.synopsis, "--out"):
		return fmt.Errorf("%s needs %s", c.name, c.synopsis)
	case system != host.Linux && system != host.Darwin && system != host.Windows:
		return fmt.Errorf("--os is linux, darwin or windows, not %q", in.system)
	}
	if in.root != "" {
		if info, err := os.Stat(in.root); err != nil || !info.IsDir() {
			return fmt.Errorf("--root %s is not a directory", in.root)
		}
		if in.root, err = filepath.Abs(in.root); err != nil {
			return err
		}
	}
	in.host = host.New(system, in.root)
	return nil
}

// readInput takes the settings from the repository rule's file if there is one, else from the environment.
func (in *invocation) readInput() *diag.Diagnostic {
	if in.settingsFile != "" {
		return stored.Read(in.settingsFile, "settings file", 1, &in.input)
	}
	in.input.Variables = map[string]string{}
	for _, entry := range in.Environ {
		name, value, _ := strings.Cut(entry, "=")
		in.input.Variables[name] = value
	}
	if dir, err := os.Getwd(); err == nil && in.host.Live() {
		in.input.Directory = in.host.OS.Clean(dir)
	}
	return nil
}

func (in *invocation) say(diagnostics diag.List) {
	if len(diagnostics) > 0 {
		fmt.Fprintln(in.Stderr, diagnostics)
	}
}

func (in *invocation) fail(problems diag.List) int {
	in.say(problems)
	return Misconfigured
}

func (in *invocation) print(value any) int {
	if _, err := in.Stdout.Write(stored.Encode(value)); err != nil {
		return Misconfigured
	}
	return Success
}
