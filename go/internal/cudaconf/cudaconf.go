// Package cudaconf is cudaconf's flags and printing.
package cudaconf

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/backend/registry"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/cuda/compilers"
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
	// backend is the one that a flag selected, or the default.
	backend backend.Backend

	root, system, settingsFile, from, out, remember, compiler string
	// The repository rule passes these for a pinned toolkit.
	lock, archives, crossArchives, library, platform, repository, templates string
	asJSON, deferErrors, verify, showVersion                                bool
	// manifestChecksums are by release.
	manifestChecksums map[string]string
}

type command struct {
	name, synopsis string
	// summary is empty for a command that only the repository rules use.
	summary string
	// flags are those that it takes besides commonFlags, separated by blanks.
	flags string
	// anyBackend lets it take the flags that select a back end.
	anyBackend bool
	run        func(*invocation) int
}

const (
	commonFlags = "root os settings "
	// sourceFlags choose a saved or a pinned toolkit in place of an installed one.
	sourceFlags = " from lock archives cross-archives repository"
)

var commands = []command{
	{name: "doctor", synopsis: "[--json]", flags: "json compiler" + sourceFlags, run: runDoctor,
		summary: "Report what was found, try each compiler, and explain every problem."},
	{name: "detect", anyBackend: true, run: runDetect,
		summary: "Print the toolkit, its components and the compilers as JSON."},
	{name: "substitutions", flags: "from", anyBackend: true, run: runSubstitutions,
		summary: "Print the value of each %{key} of the templates as JSON."},
	{name: "generate", synopsis: "--out DIR", anyBackend: true, run: runGenerate,
		flags:   "out defer-errors library platform remember templates" + sourceFlags,
		summary: "Link the toolkit into DIR; print the substitutions and the files to watch."},
	{name: "save", synopsis: "--out DIR", flags: "out", run: runSave,
		summary: "Store the configuration in DIR, for TF_CUDA_CONFIG_REPO."},
	{name: "lock", synopsis: "[--out FILE] [--verify]", flags: "out verify", run: runLock,
		summary: "Write cuda.lock.json for HERMETIC_CUDA_VERSION; --verify downloads each archive."},
	{name: "find-cuda-config", synopsis: "LIBRARY...", run: runFindConfig,
		summary: "Print the lines of TensorFlow's script, for cuda, cudnn, nccl or tensorrt."},
	{name: "pins", synopsis: "--out DIR", flags: "out lock archives library manifest-checksum", run: runPins},
	{name: "logins", synopsis: "URL...", run: runLogins},
}

func (c command) takes(flagName string) bool {
	if backendNamed(flagName) != nil {
		return c.anyBackend
	}
	return slices.Contains(strings.Fields(commonFlags+c.flags), flagName)
}

// backendNamed returns the back end that a flag selects, or nil.
func backendNamed(flagName string) backend.Backend {
	for _, other := range registry.Others {
		if other.Describe().Name == flagName {
			return other
		}
	}
	return nil
}

func usage() string {
	row := func(term, meaning string) string { return fmt.Sprintf("  %-30s%s\n", term, meaning) }
	text := "Usage: cudaconf COMMAND [--root DIR] [--os linux|darwin|windows]\n\n"
	for _, c := range commands {
		if c.summary != "" {
			text += row(c.name+" "+c.synopsis, c.summary)
		}
	}
	text += "\n"
	text += row("--root DIR", "Inspect a tree as if it were /. Nothing is run.")
	text += row("--os SYSTEM", "The system that the tree is of.")
	text += row("--compiler nvcc|clang", "With doctor: the one that your builds use.")
	for _, other := range registry.Others {
		const format = "With detect, substitutions and generate: %s in place of %s."
		about := other.Describe()
		text += row("--"+about.Name, fmt.Sprintf(format, about.Title, registry.Default.Describe().Title))
	}
	text += row("--version", "Print the release.")
	return text + `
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
	flags := in.declareFlags()
	words, err := parse(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(p.Stdout, usage())
		return Success
	case err != nil:
		return p.misuse("%v", err)
	case in.showVersion || slices.Equal(words, []string{"version"}):
		fmt.Fprintln(p.Stdout, "cudaconf", p.Release)
		return Success
	case len(words) == 0:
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
	if err := in.openMachine(); err != nil {
		return p.misuse("%v", err)
	}
	problem := in.readInput()
	if problem != nil {
		return in.fail(diag.List{problem})
	}
	in.backend = selectedBackend(flags)
	return commands[i].run(in)
}

func (in *invocation) declareFlags() *flag.FlagSet {
	flags := flag.NewFlagSet("cudaconf", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.StringVar(&in.root, "root", "", "")
	flags.StringVar(&in.system, "os", string(host.CurrentOS()), "")
	flags.StringVar(&in.settingsFile, "settings", "", "")
	flags.StringVar(&in.from, "from", "", "")
	flags.StringVar(&in.out, "out", "", "")
	flags.StringVar(&in.remember, "remember", "", "")
	flags.StringVar(&in.lock, "lock", "", "")
	flags.StringVar(&in.templates, "templates", "", "")
	flags.StringVar(&in.archives, "archives", "", "")
	flags.StringVar(&in.crossArchives, "cross-archives", "", "")
	flags.StringVar(&in.library, "library", "", "")
	flags.StringVar(&in.platform, "platform", "", "")
	flags.StringVar(&in.repository, "repository", settings.CudaRepository, "")
	flags.Func("compiler", "", func(name string) error {
		in.compiler = strings.ToLower(name)
		return nil
	})
	in.manifestChecksums = map[string]string{}
	flags.Func("manifest-checksum", "", func(pair string) error {
		release, checksum, _ := strings.Cut(pair, "=")
		in.manifestChecksums[release] = checksum
		return nil
	})
	flags.BoolVar(&in.asJSON, "json", false, "")
	flags.BoolVar(&in.deferErrors, "defer-errors", false, "")
	flags.BoolVar(&in.verify, "verify", false, "")
	flags.BoolVar(&in.showVersion, "version", false, "")
	for _, other := range registry.Others {
		flags.Bool(other.Describe().Name, false, "")
	}
	return flags
}

// parse returns the words. Flags may stand before, between and after them.
func parse(flags *flag.FlagSet, args []string) ([]string, error) {
	var words []string
	for {
		err := flags.Parse(args)
		if flags.Arg(0) == "help" {
			return nil, flag.ErrHelp
		}
		if err != nil || flags.NArg() == 0 {
			return words, err
		}
		words = append(words, flags.Arg(0))
		args = flags.Args()[1:]
	}
}

func selectedBackend(flags *flag.FlagSet) backend.Backend {
	for _, other := range registry.Others {
		if flags.Lookup(other.Describe().Name).Value.String() == "true" {
			return other
		}
	}
	return registry.Default
}

func (in *invocation) validate(c command, flags *flag.FlagSet) error {
	unwanted := ""
	flags.Visit(func(given *flag.Flag) {
		if !c.takes(given.Name) {
			unwanted = given.Name
		}
	})
	takesArgs := strings.HasSuffix(c.synopsis, "...")
	needsOut := strings.HasPrefix(c.synopsis, "--out")
	switch {
	case unwanted != "":
		return fmt.Errorf("%s does not take --%s", c.name, unwanted)
	case in.compiler != "" && !slices.Contains(compilers.DeviceCompilers, in.compiler):
		return fmt.Errorf("--compiler is nvcc or clang, not %q", in.compiler)
	case len(in.args) > 0 && !takesArgs:
		return fmt.Errorf("%s does not take the argument %q", c.name, in.args[0])
	case len(in.args) == 0 && takesArgs, in.out == "" && needsOut:
		return fmt.Errorf("%s needs %s", c.name, c.synopsis)
	}
	return nil
}

// openMachine applies --os and --root.
func (in *invocation) openMachine() error {
	system := host.OS(strings.ToLower(in.system))
	if system != host.Linux && system != host.Darwin && system != host.Windows {
		return fmt.Errorf("--os is linux, darwin or windows, not %q", in.system)
	}
	if in.root != "" {
		info, err := os.Stat(in.root)
		if err != nil || !info.IsDir() {
			return fmt.Errorf("--root %s is not a directory", in.root)
		}
		in.root, err = filepath.Abs(in.root)
		if err != nil {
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
	dir, err := os.Getwd()
	if err == nil && in.host.IsThisMachine() {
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
