//go:build e2e

package harness

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// EachCompiler is eachConfig for a workspace without configs.
func (w *Workspace) EachCompiler(test func(w *Workspace, compiler string)) {
	for _, compiler := range []string{"nvcc", "clang"} {
		w.TB.(*testing.T).Run(compiler, func(t *testing.T) {
			flags := "--@local_config_cuda//:cuda_compiler=" + compiler + " --platform_suffix=" + compiler
			test(w.For(t).WithFlags(flags), compiler)
		})
	}
}

// CompiledSources builds, and returns the sources that were compiled.
func (w *Workspace) CompiledSources(args ...string) string {
	w.Helper()
	log := w.Bazel(append([]string{"build", "--subcommands"}, args...)...)
	var sources []string
	for _, match := range regexp.MustCompile(`\[action 'Compiling ([^']+)'`).FindAllStringSubmatch(log.Text, -1) {
		sources = append(sources, match[1])
	}
	slices.Sort(sources)
	return strings.Join(sources, " ")
}

func (w *Workspace) DynamicSection(file string) Output {
	w.Helper()
	return w.Inspect(file, "readelf", "--dynamic")
}

// EachToolchain runs a subtest under our C++ toolchain, and under Bazel's.
func (w *Workspace) EachToolchain(test func(w *Workspace)) {
	for name, keep := range map[string]string{"ours": "0", "kept": "1"} {
		w.TB.(*testing.T).Run(name, func(t *testing.T) {
			test(w.For(t).WithEnv("CUDA_KEEP_CC_TOOLCHAIN="+keep).WithConfig("cuda", "--platform_suffix="+name))
		})
	}
}

func (w *Workspace) Actions(mnemonic, target string, flags ...string) Output {
	w.Helper()
	found := w.Bazel(append([]string{"aquery", "--include_param_files", `mnemonic("` + mnemonic + `", ` + target + `)`},
		flags...)...)
	found.Text = strings.Join(strings.Fields(strings.NewReplacer("\\\n", "", "'", "").Replace(found.Text)), " ")
	return found
}

const ArchsFlag = "--@local_config_cuda//:archs="

// EachConfig runs a subtest under nvcc and under clang. Each has its own outputs, so that neither rebuilds the other's.
func (w *Workspace) EachConfig(test func(w *Workspace, compiler string)) {
	for _, config := range []string{"cuda", "cuda_clang"} {
		w.TB.(*testing.T).Run(config, func(t *testing.T) {
			test(w.For(t).WithConfig(config),
				CompilerOfConfig[config])
		})
	}
}

// WithConfig returns a copy whose commands have a --config, an output directory for that config, and only these flags.
func (w *Workspace) WithConfig(config string, flags ...string) *Workspace {
	changed := *w
	changed.Flags = []string{"--config=" + config, "--platform_suffix=" + config}
	return changed.WithFlags(flags...)
}

// WithFlags returns a copy whose commands have more flags. A string can hold several, separated by spaces.
func (w *Workspace) WithFlags(flags ...string) *Workspace {
	changed := *w
	changed.Flags = slices.Concat(w.Flags, strings.Fields(strings.Join(flags, " ")))
	return &changed
}

func (w *Workspace) Command(args ...string) *exec.Cmd {
	all := []string{w.BazelVersion, "--output_base=" + w.OutputBase, args[0]}
	if !slices.Contains([]string{"shutdown", "query", "sync", "clean"}, args[0]) {
		all = append(all, w.Flags...)
	}
	if args[0] == "test" {
		all = append(all, "--test_output=errors")
	}
	cmd := exec.Command(Checkout+"/tools/offline-bazel", slices.Concat(all, []string{"--noshow_progress"}, args[1:])...)
	cmd.Dir, cmd.Env = w.Dir, slices.Concat(CleanEnvironment(), w.Env)
	return cmd
}

// Bazel runs a command that must succeed.
func (w *Workspace) Bazel(args ...string) Output {
	w.Helper()
	return Succeeds(w.TB, w.Command(args...))
}

// BazelFails runs a command that must fail.
func (w *Workspace) BazelFails(args ...string) Output {
	w.Helper()
	return Fails(w.TB, w.Command(args...))
}

// RunDirectly runs a built program directly, from another directory and with an empty environment.
func (w *Workspace) RunDirectly(program string, variables ...string) Output {
	w.Helper()
	return Succeeds(w.TB, &exec.Cmd{Path: w.Path("bazel-bin/" + program), Env: append([]string{}, variables...),
		Dir: "/"})
}

// Inspect runs a tool on a file of bazel-bin.
func (w *Workspace) Inspect(file, tool string, flags ...string) Output {
	w.Helper()
	cmd := exec.Command(tool, append(flags, w.Path("bazel-bin/"+file))...)
	cmd.Env = append(os.Environ(), "PATH="+Installed(w.TB, "cuda-12.9")+"/bin:"+os.Getenv("PATH"))
	return Succeeds(w.TB, cmd)
}

func (w *Workspace) Cuobjdump(file string, flags ...string) Output {
	w.Helper()
	return w.Inspect(file, Installed(w.TB, "cuda-12.9")+"/bin/cuobjdump", flags...)
}

// images lists a file's device code, such as "sm_80.cubin sm_90.ptx".
func (w *Workspace) images(file string) string {
	w.Helper()
	names := regexp.MustCompile(`sm_\w+\.(cubin|ptx)`).FindAllString(w.Cuobjdump(file, "--list-elf", "--list-ptx").Text,
		-1)
	slices.Sort(names)
	return strings.Join(slices.Compact(names), " ")
}

func (w *Workspace) WantImages(file, want string) {
	w.Helper()
	if got := w.images(file); got != want {
		w.Errorf("%s holds %q, want %q", file, got, want)
	}
}
