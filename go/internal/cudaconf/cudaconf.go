// Package cudaconf is the command line of cudaconf, the program that detects toolkits and writes repositories.
package cudaconf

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

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/backend/registry"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/jsonfile"
	"cuda_configure/go/internal/cuda/compilers"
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
	// Terminal is set if Stdout is a terminal that should get colours.
	Terminal bool
	// CudaccPath is the program that trial compiles run.
	CudaccPath string
}

// invocation is a command with its flags read.
type invocation struct {
	Program
	// Request is filled from the options, and is what the command asks of the back end.
	backend.Request
	args []string
	// backend is the one that a flag selected, or the default.
	backend backend.Backend

	root, system, settingsFile, out, cacheDir, library, platform string
	asJSON, deferErrors, verify, showVersion                     bool
	// manifestChecksums maps a release to the sha256 of its manifest.
	manifestChecksums map[string]string
}

func (p Program) misuse(format string, args ...any) int {
	fmt.Fprintf(p.Stderr, "cudaconf: %s\nFor help, run: cudaconf --help\n", fmt.Sprintf(format, args...))
	return WrongUsage
}

// Run returns the exit status.
func (p Program) Run(args []string) int {
	in := &invocation{Program: p, Request: backend.Request{Cudacc: p.CudaccPath}}
	flags := in.declareFlags()
	words, err := parse(flags, args)
	switch {
	case errors.Is(err, flag.ErrHelp):
		fmt.Fprint(p.Stdout, help(flags))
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
	in.args, in.DeviceCompiler = words[1:], strings.ToLower(in.DeviceCompiler)
	if err := in.validate(commands[i], flags); err != nil {
		return p.misuse("%v", err)
	}
	if err := in.openMachine(); err != nil {
		return p.misuse("%v", err)
	}
	if problem := in.readInput(); problem != nil {
		return in.fail(diag.List{problem})
	}
	in.backend = registry.Default
	for _, other := range registry.Others {
		if flags.Lookup(other.Describe().Name).Value.String() == "true" {
			in.backend = other
		}
	}
	return commands[i].run(in)
}

// parse returns the arguments that are not flags. Flags may stand before, between and after them.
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
	case in.DeviceCompiler != "" && !slices.Contains(compilers.DeviceCompilers, in.DeviceCompiler):
		return fmt.Errorf("--compiler is nvcc or clang, not %q", in.DeviceCompiler)
	case len(in.args) > 0 && !takesArgs:
		return fmt.Errorf("%s does not take the argument %q", c.name, in.args[0])
	case len(in.args) == 0 && takesArgs, in.out == "" && needsOut:
		return fmt.Errorf("%s needs %s", c.name, c.synopsis)
	}
	return nil
}

// openMachine applies --os and --root.
func (in *invocation) openMachine() error {
	system := host.OS(strings.ToLower(cmp.Or(in.system, string(host.CurrentOS()))))
	if system != host.Linux && system != host.Darwin && system != host.Windows {
		return fmt.Errorf("--os is linux, darwin or windows, not %q", in.system)
	}
	if in.root != "" {
		info, err := os.Stat(in.root)
		if err != nil || !info.IsDir() {
			return fmt.Errorf("--root %s is not a directory", in.root)
		}
		if in.root, err = filepath.Abs(in.root); err != nil {
			return err
		}
	}
	in.Machine = host.New(system, in.root)
	return nil
}

// readInput takes the settings from the repository rule's file if there is one, else from the environment.
func (in *invocation) readInput() *diag.Diagnostic {
	if in.settingsFile != "" {
		return jsonfile.Read(in.settingsFile, "settings file", 1, &in.Input)
	}
	in.Input.Variables = map[string]string{}
	for _, entry := range in.Environ {
		name, value, _ := strings.Cut(entry, "=")
		in.Input.Variables[name] = value
	}
	dir, err := os.Getwd()
	if err == nil && in.Machine.IsThisMachine() {
		in.Input.Directory = in.Machine.OS.Clean(dir)
	}
	return nil
}

func (in *invocation) printProblems(diagnostics diag.List) {
	if len(diagnostics) > 0 {
		fmt.Fprintln(in.Stderr, diagnostics)
	}
}

func (in *invocation) fail(problems diag.List) int {
	in.printProblems(problems)
	return Misconfigured
}

func (in *invocation) print(value any) int {
	if _, err := in.Stdout.Write(jsonfile.Encode(value)); err != nil {
		return Misconfigured
	}
	return Success
}
