// Package cli is cudaconf's flags and printing.
package cli

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/settings"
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
	host  *host.Machine
	input settings.Input
	args  []string

	root, system, settingsFile, from, out string
	// The repository rule passes these for a pinned toolkit.
	lock, archives, crossArchives, library, repository string
	asJSON, deferErrors, sycl, verify                  bool
}

type command struct {
	name, synopsis, summary, flags string
	run                            func(*invocation) int
}

// sourceFlags choose a saved or a pinned toolkit in place of an installed one.
const sourceFlags = " from lock archives cross-archives repository"

var commands = []command{
	{"doctor", "[--json]", "Report what was found, try each compiler, and explain every problem.", "json" + sourceFlags, runDoctor},
	{"detect", "", "Print the toolkit, its components and the compilers as JSON.", "sycl", runDetect},
	{"substitutions", "", "Print the value of each %{key} of the templates as JSON.", "sycl from", runSubstitutions},
	{"generate", "--out DIR", "Link the toolkit into DIR; print the substitutions and the files to watch.", "out sycl defer-errors library" + sourceFlags, runGenerate},
	{"save", "--out DIR", "Store the configuration in DIR, for TF_CUDA_CONFIG_REPO.", "out", runSave},
	{"lock", "[--out FILE] [--verify]", "Write cuda.lock.json for HERMETIC_CUDA_VERSION; --verify downloads each archive.", "out verify", runLock},
	{"find-cuda-config", "LIBRARY...", "Print the lines of TensorFlow's script, for cuda, cudnn, nccl or tensorrt.", "", runFindConfig},
	{"pins", "--out DIR", "", "out lock archives", runPins}, // Only for the repository rule.
}

func usage() string {
	text := "Usage: cudaconf COMMAND [--root DIR] [--os linux|darwin|windows]\n\n"
	for _, c := range commands {
		if c.summary != "" {
			text += fmt.Sprintf("  %-30s%s\n", c.name+" "+c.synopsis, c.summary)
		}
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
	flags.BoolVar(&in.verify, "verify", false, "")
	for name, value := range map[string]*string{
		"lock": &in.lock, "archives": &in.archives, "cross-archives": &in.crossArchives, "library": &in.library,
	} {
		flags.StringVar(value, name, "", "")
	}
	flags.StringVar(&in.repository, "repository", "", "")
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
	in.input.Repository = cmp.Or(in.repository, in.input.Repository)
	in.repository = cmp.Or(in.input.Repository, settings.CudaRepository)
	if in.sycl {
		return runSycl(in, words[0])
	}
	return commands[i].run(in)
}

func (in *invocation) validate(c command, flags *flag.FlagSet) (err error) {
	flags.Visit(func(f *flag.Flag) {
		if !slices.Contains(strings.Fields("root os settings "+c.flags), f.Name) {
			err = fmt.Errorf("%s does not take --%s", c.name, f.Name)
		}
	})
	takesArgs := strings.HasSuffix(c.synopsis, "...")
	system := host.OS(strings.ToLower(in.system))
	switch {
	case err != nil:
		return err
	case len(in.args) > 0 && !takesArgs:
		return fmt.Errorf("%s does not take the argument %q", c.name, in.args[0])
	case len(in.args) == 0 && takesArgs || in.out == "" && strings.HasPrefix(c.synopsis, "--out"):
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
		return jsonfile.Read(in.settingsFile, "settings file", 1, &in.input)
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
	if _, err := in.Stdout.Write(jsonfile.Encode(value)); err != nil {
		return Misconfigured
	}
	return Success
}
