package cudaconf

import (
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/backend/registry"
	"cuda_configure/go/internal/settings"
)

// This file declares cudaconf's commands and options, and makes the text of --help from them.

type command struct {
	name, synopsis, summary string
	// flags are the options that the command takes besides commonFlags, separated by blanks.
	flags string
	// anyBackend lets the command take the flags that select a back end, such as --sycl.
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
		summary: "Reports what was found, tries each compiler, and explains every problem."},
	{name: "detect", anyBackend: true, run: runDetect,
		summary: "Prints the toolkit, its components and the compilers as JSON."},
	{name: "substitutions", flags: "from", anyBackend: true, run: runSubstitutions,
		summary: "Prints the value of each %{key} of the templates as JSON."},
	{name: "generate", synopsis: "--out DIR", anyBackend: true, run: runGenerate,
		flags:   "out defer-errors library platform remember templates" + sourceFlags,
		summary: "Links the toolkit into DIR, and prints the substitutions and the files to watch as JSON."},
	{name: "save", synopsis: "--out DIR", flags: "out", run: runSave,
		summary: "Stores the configuration in DIR, for TF_CUDA_CONFIG_REPO."},
	{name: "lock", synopsis: "[--out FILE] [--verify]", flags: "out verify", run: runLock,
		summary: "Writes a lock file with the URLs and checksums of the toolkit that HERMETIC_CUDA_VERSION pins."},
	{name: "find-cuda-config", synopsis: "LIBRARY...", run: runFindConfig,
		summary: "Prints the lines of TensorFlow's find_cuda_config.py. LIBRARY is cuda, cudnn, nccl or tensorrt."},
	{name: "pins", synopsis: "--out DIR", flags: "out lock archives library manifest-checksum", run: runPins,
		summary: "For the repository rules: writes the downloads of a pinned toolkit into DIR, as JSON files."},
	{name: "logins", synopsis: "URL...", run: runLogins,
		summary: "For the repository rules: prints the Authorization header for each URL as JSON."},
}

func (c command) takes(flagName string) bool {
	if slices.ContainsFunc(registry.Others, func(b backend.Backend) bool { return b.Describe().Name == flagName }) {
		return c.anyBackend
	}
	return slices.Contains(strings.Fields(commonFlags+c.flags), flagName)
}

// declareFlags gives each option a help text with its meaning and its default. The word in backquotes is the format of
// the option's value.
func (in *invocation) declareFlags() *flag.FlagSet {
	flags := flag.NewFlagSet("cudaconf", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	text := func(target *string, name, help string) { flags.StringVar(target, name, "", help) }
	toggle := func(target *bool, name, help string) { flags.BoolVar(target, name, false, help+" Default: off.") }

	text(&in.root, "root", "Inspects the files under `DIR` as if it were /, and runs nothing. Default: this machine.")
	text(&in.system, "os", "Operating `SYSTEM` under --root: linux, darwin or windows. Default: this machine's.")
	text(&in.settingsFile, "settings", "Reads the settings from a repository's JSON `FILE`. Default: the environment.")
	text(&in.out, "out", "Writes the result to `PATH`. Default: cuda.lock.json for lock, else required.")
	text(&in.DeviceCompiler, "compiler", "`NAME` of the builds' compiler: nvcc or clang. Default: by TF_CUDA_CLANG.")
	text(&in.SavedFile, "from", "Uses the configuration `FILE` that save wrote. Default: the toolkit is detected.")
	text(&in.cacheDir, "remember", "Caches digests and compilers' output in `DIR` for the next run. Default: no cache.")
	text(&in.Templates, "templates", "Adds a `FILE` of the user's templates to the toolkit's digest. Default: none.")
	toggle(&in.asJSON, "json", "Prints the report as JSON.")
	toggle(&in.verify, "verify", "Downloads each archive and compares its checksum.")
	toggle(&in.deferErrors, "defer-errors", "Succeeds despite errors, and lets the repository's targets report them.")
	toggle(&in.showVersion, "version", "Prints the release of cudaconf and exits.")
	for _, other := range registry.Others {
		toggle(new(bool), other.Describe().Name, "Configures "+other.Describe().Title+" in place of CUDA.")
	}

	text(&in.LockFile, "lock", "Uses the toolkit that a lock `FILE` pins. Default: no lock file.")
	text(&in.Archives, "archives", "`DIR` of the unpacked archives, or for pins of the manifests. Default: none.")
	text(&in.CrossArchives, "cross-archives", "`DIR` of the unpacked archives of a cross build. Default: none.")
	text(&in.library, "library", "`NAME` of the one pinned library to handle, such as cudnn. Default: the toolkit.")
	text(&in.platform, "platform", "Manifest `PLATFORM` of --library, such as linux-sbsa. Default: this machine's.")
	flags.StringVar(&in.DeclaredName, "repository", settings.CudaRepository,
		"`NAME` that the CUDA repository was declared with. Default: "+settings.CudaRepository+".")
	in.manifestChecksums = map[string]string{}
	const checksumHelp = "Checksum of a manifest, as `RELEASE=SHA256`. May be repeated. Default: none."
	flags.Func("manifest-checksum", checksumHelp, func(pair string) error {
		release, checksum, _ := strings.Cut(pair, "=")
		in.manifestChecksums[release] = checksum
		return nil
	})
	return flags
}

func help(flags *flag.FlagSet) string {
	text := "Usage: cudaconf COMMAND [OPTION]...\n\nCommands:\n"
	for _, c := range commands {
		text += fmt.Sprintf("  %s\n      %s\n", strings.TrimSpace(c.name+" "+c.synopsis), c.summary)
	}
	text += "\nOptions:\n"
	flags.VisitAll(func(option *flag.Flag) {
		format, meaning := flag.UnquoteUsage(option)
		heading := strings.TrimSpace("--" + option.Name + " " + format)
		var takers []string
		for _, c := range commands {
			if c.takes(option.Name) {
				takers = append(takers, c.name)
			}
		}
		if len(takers) > 0 && len(takers) < len(commands) {
			heading += " (with " + strings.Join(takers, ", ") + ")"
		}
		text += fmt.Sprintf("  %s\n      %s\n", heading, meaning)
	})
	return text + `
Settings are environment variables such as CUDA_TOOLKIT_PATH and TF_CUDA_COMPUTE_CAPABILITIES: see docs/settings.md.
Exit status: 0 for success, 1 for a configuration problem, 2 for wrong usage.
`
}
