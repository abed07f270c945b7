//go:build e2e

// This file runs Bazel in a workspace, and examines what it built.

package harness

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// ArchsFlag is the start of the build flag that chooses GPU architectures.
const ArchsFlag = "--@local_config_cuda//:archs="

// CompilerOfConfig has the device compiler that each --config of cuda.bazelrc selects.
var CompilerOfConfig = map[string]string{"cuda": "nvcc", "cuda_clang": "clang"}

// WithEnv returns a copy whose commands have more variables. The last value of a variable wins.
func (w *Workspace) WithEnv(variables ...string) *Workspace {
	changed := *w
	changed.Env = slices.Concat(w.Env, variables)
	return &changed
}

// WithFlags returns a copy whose commands have more flags. A string can hold several, separated by spaces.
func (w *Workspace) WithFlags(flags ...string) *Workspace {
	changed := *w
	changed.Flags = slices.Concat(w.Flags, strings.Fields(strings.Join(flags, " ")))
	return &changed
}

// WithConfig returns a copy whose commands have a --config and these flags, in place of earlier flags.
// Each config has its own output directory, so that one does not rebuild the other's files.
func (w *Workspace) WithConfig(config string, flags ...string) *Workspace {
	changed := *w
	changed.Flags = []string{"--config=" + config, "--platform_suffix=" + config}
	return changed.WithFlags(flags...)
}

// EachConfig runs a subtest with nvcc and one with clang, chosen by --config.
func (w *Workspace) EachConfig(test func(w *Workspace, compiler string)) {
	for _, config := range []string{"cuda", "cuda_clang"} {
		w.WithConfig(config).Subtest(config, func(w *Workspace) { test(w, CompilerOfConfig[config]) })
	}
}

// EachCompiler is EachConfig for use after KeepToolchain, which leaves no configs. It sets the build flag instead.
func (w *Workspace) EachCompiler(test func(w *Workspace, compiler string)) {
	for _, compiler := range []string{"nvcc", "clang"} {
		w.WithFlags("--@local_config_cuda//:cuda_compiler="+compiler, "--platform_suffix="+compiler).
			Subtest(compiler, func(w *Workspace) { test(w, compiler) })
	}
}

// EachToolchain runs a subtest with the generated C++ toolchain, and one that keeps Bazel's.
func (w *Workspace) EachToolchain(test func(w *Workspace)) {
	for name, keep := range map[string]string{"generated": "0", "kept": "1"} {
		w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN="+keep).WithConfig("cuda", "--platform_suffix="+name).Subtest(name, test)
	}
}

// Command returns a Bazel command, such as "build" with its arguments, without running it.
func (w *Workspace) Command(args ...string) *exec.Cmd {
	all := []string{w.BazelVersion, "--output_base=" + w.OutputBase, args[0], "--noshow_progress"}
	if !slices.Contains([]string{"shutdown", "query", "sync", "clean"}, args[0]) {
		all = append(all, w.Flags...)
	}
	if args[0] == "test" {
		all = append(all, "--test_output=errors")
	}
	cmd := exec.Command(Checkout+"/tools/offline-bazel", append(all, args[1:]...)...)
	cmd.Dir, cmd.Env = w.Dir, append(CleanEnvironment(), w.Env...)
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

// CompiledSources builds, and returns the sources that Bazel compiled, sorted and separated by spaces.
func (w *Workspace) CompiledSources(args ...string) string {
	w.Helper()
	log := w.Bazel(append([]string{"build", "--subcommands"}, args...)...)
	return strings.Join(SortedMatches(`\[action 'Compiling ([^']+)'`, log.Text), " ")
}

// Actions returns, on one line and without quotes, what aquery prints for a target's actions with a mnemonic.
func (w *Workspace) Actions(mnemonic, target string, flags ...string) Output {
	w.Helper()
	found := w.WithFlags(flags...).Bazel("aquery", "--include_param_files", `mnemonic("`+mnemonic+`", `+target+`)`)
	found.Text = strings.Join(strings.Fields(strings.NewReplacer("\\\n", "", "'", "").Replace(found.Text)), " ")
	return found
}

// RunDirectly runs a program of bazel-bin without Bazel, from another directory and with only the given variables.
func (w *Workspace) RunDirectly(program string, variables ...string) Output {
	w.Helper()
	onlyVariables := append([]string{}, variables...) // With nil, the program would inherit the test's.
	return Succeeds(w.TB, &exec.Cmd{Path: w.Path("bazel-bin/" + program), Env: onlyVariables, Dir: "/"})
}

// Inspect runs a tool, such as readelf, on a file of bazel-bin.
func (w *Workspace) Inspect(file, tool string, flags ...string) Output {
	w.Helper()
	cmd := exec.Command(tool, append(flags, w.Path("bazel-bin/"+file))...)
	cmd.Env = append(os.Environ(), "PATH="+Installed(w.TB, "cuda-12.9")+"/bin:"+os.Getenv("PATH"))
	return Succeeds(w.TB, cmd)
}

// DynamicSection prints the needed libraries and the search path of a file of bazel-bin.
func (w *Workspace) DynamicSection(file string) Output {
	w.Helper()
	return w.Inspect(file, "readelf", "--dynamic")
}

// Cuobjdump runs CUDA 12.9's cuobjdump on a file of bazel-bin.
func (w *Workspace) Cuobjdump(file string, flags ...string) Output {
	w.Helper()
	return w.Inspect(file, Installed(w.TB, "cuda-12.9")+"/bin/cuobjdump", flags...)
}

// WantImages checks the device code in a file of bazel-bin, against a sorted list such as "sm_80.cubin sm_90.ptx".
func (w *Workspace) WantImages(file, want string) {
	w.Helper()
	images := SortedMatches(`(sm_\w+\.(?:cubin|ptx))`, w.Cuobjdump(file, "--list-elf", "--list-ptx").Text)
	w.Equal("the device code of "+file, strings.Join(slices.Compact(images), " "), want)
}

// SortedMatches returns what the first group of a pattern matches in a text, each time that the pattern matches.
func SortedMatches(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	slices.Sort(found)
	return found
}
