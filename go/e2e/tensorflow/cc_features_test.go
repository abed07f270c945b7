//go:build e2e

package tensorflow

import (
	"encoding/json"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// plainCompilers has, for each config, the compiler that Bazel's own toolchain gets for the comparison.
var plainCompilers = map[string]string{"cuda": "gcc", "cuda_clang": "/usr/bin/clang-19"}

// plainAction is what Bazel would run for a plain C++ target.
type plainAction struct {
	Mnemonic        string
	Arguments       []string
	ParamFiles      []struct{ Arguments []string }
	PrimaryOutputID int
}

// plainActions returns the actions that run a compiler or a linker for the plain targets, by mnemonic and output.
func plainActions(w *Workspace, flags ...string) map[string]plainAction {
	w.Helper()
	const query = `mnemonic("Cpp(Compile|Link|LTOIndexing)|CcLtoBackendCompile", ` +
		`set(//cc_features:plain //cc_features:libplain.so //cc_features:answer //cc_features:registered))`
	cmd := w.Command(append([]string{"aquery", "--output=jsonproto", "--include_param_files", query}, flags...)...)
	var messages strings.Builder
	cmd.Stderr = &messages
	text, err := cmd.Output()
	if err != nil {
		w.Fatalf("%s: %v\n%s", cmd, err, &messages)
	}
	var graph struct {
		Actions       []plainAction
		Artifacts     []struct{ ID, PathFragmentID int }
		PathFragments []struct {
			ID, ParentID int
			Label        string
		}
	}
	w.Check(json.Unmarshal(text, &graph))
	labels, parents, outputs := map[int]string{}, map[int]int{}, map[int]string{}
	for _, fragment := range graph.PathFragments {
		labels[fragment.ID], parents[fragment.ID] = fragment.Label, fragment.ParentID
	}
	for _, file := range graph.Artifacts {
		name := ""
		for id := file.PathFragmentID; id != 0; id = parents[id] {
			name = path.Join(labels[id], name)
		}
		outputs[file.ID] = outputDirectory.ReplaceAllString(name, "")
	}
	actions := map[string]plainAction{}
	for _, action := range graph.Actions {
		file := outputs[action.PrimaryOutputID]
		if !slices.Contains([]string{".a", ".lo"}, path.Ext(file)) { // Old releases call archiving CppLink.
			actions[action.Mnemonic+" "+file] = action
		}
	}
	if len(actions) == 0 {
		w.Fatalf("no actions in:\n%s", text)
	}
	return actions
}

var (
	outputDirectory = regexp.MustCompile(`bazel-out/[^/]+/bin/?`)
	linkerPath      = regexp.MustCompile(`^-fuse-ld=.*/ld\.`)
	// Old releases put these flags around objects too, where they have no effect.
	wholeObjects = regexp.MustCompile(`-Wl,-whole-archive\n((?:.*\.o\n)+)-Wl,-no-whole-archive\n`)
	// Each toolchain has its own way to find its tools and built-in headers.
	findsOwnFiles = regexp.MustCompile(`^(-B/|-no-canonical-prefixes$|-fmodule-map-file=.*\.modulemap$|(-Wl,)?@)`)
)

// comparableFlags returns the flags in order, without what may differ between two toolchains.
func (a plainAction) comparableFlags() []string {
	words := slices.Clone(a.Arguments[1:])
	for _, file := range a.ParamFiles {
		words = append(words, file.Arguments...)
	}
	words = strings.Split(wholeObjects.ReplaceAllString(strings.Join(words, "\n"), "$1"), "\n")
	var flags []string
	for _, word := range slices.DeleteFunc(words, findsOwnFiles.MatchString) {
		flags = append(flags, linkerPath.ReplaceAllString(outputDirectory.ReplaceAllString(word, ""), "-fuse-ld="))
	}
	return flags
}

func flagsNotIn(flags, others []string) []string {
	return slices.DeleteFunc(slices.Clone(flags), func(flag string) bool { return slices.Contains(others, flag) })
}

// newerThanBazel has the flags that differ on old Bazel versions, since the generated toolchain follows the newest.
var newerThanBazel = map[string][]string{
	"4.2.2": {"-Xclang", "-fno-cxx-modules", "-std=c11", "-fuse-ld=lld", "-fuse-ld=gold"},
	"6.5.0": {"-Xclang", "-fno-cxx-modules", "-std=c11"},
}

// compareWithBazel checks that plain C++ has the same actions and flags under both toolchains.
func compareWithBazel(w *Workspace, config string, flags ...string) (ours map[string]plainAction) {
	w.Helper()
	w = w.WithEnv("TF_NEED_CUDA=1", "CC="+plainCompilers[config])
	theirs := plainActions(w, flags...)
	ours = plainActions(w.WithConfig(config), flags...)
	names := slices.Sorted(maps.Keys(theirs))
	if ourNames := slices.Sorted(maps.Keys(ours)); !slices.Equal(ourNames, names) {
		w.Fatalf("%s %v: our actions are\n%q, and Bazel's are\n%q", config, flags, ourNames, names)
	}
	for _, name := range names {
		ourProgram, theirProgram := ours[name].Arguments[0], theirs[name].Arguments[0]
		if strings.Contains(theirProgram, "cudacc") || !strings.Contains(ourProgram, "cudacc") {
			w.Fatalf("%s: compared %s with %s", name, ourProgram, theirProgram)
		}
		got, want := ours[name].comparableFlags(), theirs[name].comparableFlags()
		added, missing := flagsNotIn(got, want), flagsNotIn(want, got)
		if len(flagsNotIn(slices.Concat(added, missing), newerThanBazel[w.BazelVersion])) > 0 {
			w.Errorf("%s %v, %s: we add %q and lack %q", config, flags, name, added, missing)
		}
	}
	return ours
}

func wantInOrder(w *Workspace, action plainAction, want ...string) {
	w.Helper()
	rest := action.comparableFlags()
	for _, flag := range want {
		i := slices.Index(rest, flag)
		if i < 0 {
			w.Errorf("%q are not in this order in %q", want, action.comparableFlags())
			return
		}
		rest = rest[i+1:]
	}
}

var bazelToolchainVariables = []string{
	"BAZEL_CXXOPTS=-std=c++20:-DTIME=12%:30",
	"BAZEL_CONLYOPTS=-std=c11",
	"BAZEL_LINKOPTS=-static-libgcc",
	"BAZEL_LINKLIBS=-l%:libstdc++.a:-lm",
}

func TestPlainCxxGetsTheFlagsOfBazelsToolchain(t *testing.T) {
	w := SharedWorkspace(t)
	link := compareWithBazel(w, "cuda")["CppLink cc_features/plain"]
	wantInOrder(w, link, "-Wl,-no-as-needed", "-Wl,--start-lib", "-Wl,--end-lib", "-pthread", "-lstdc++")

	w = w.WithEnv(bazelToolchainVariables...)
	actions := compareWithBazel(w, "cuda_clang",
		"-c", "opt", "--fission=yes", "--features=thin_lto", "--cxxopt=-std=c++23")
	wantInOrder(w, actions["CppCompile cc_features/_objs/plain/plain.o"], "-std=c++20", "-DTIME=12:30", "-std=c++23")
	wantInOrder(w, actions["CppLink cc_features/plain"], "-fuse-ld=lld", "-static-libgcc", "-pthread", "-l:libstdc++.a")
}

func TestLayersAndHeadersAreChecked(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda_clang", "--process_headers_in_dependencies")
	w.Bazel("run", "//cc_features:mixed").Has("answer 42, CUDA 12090, kernels in 201703")
	w.BazelFails("build", "--keep_going", "//cc_features:skips_a_layer", "//cc_features:incomplete_header").
		Has("does not depend on a module exporting 'cc_features/answer.h'", "unknown type name 'NeverDeclared'")
}

func wantSplitDebugInformation(w *Workspace) {
	w.Helper()
	w.Bazel("build", "--fission=yes", "--copt=-gdwarf-4", "//cc_features:mixed.dwp") // GNU's dwp cannot read DWARF 5.
	w.Inspect("cc_features/mixed.dwp", "readelf", "-p", ".debug_str.dwo").Has("answer", "kernel_standard", "write_lane")
}

func TestFissionSplitsTheDebugInformationOfKernelsToo(t *testing.T) {
	wantSplitDebugInformation(SharedWorkspace(t).WithConfig("cuda"))
}

func TestOnlyKernelsDependOnTheArchitectures(t *testing.T) {
	const kernel, plain = "Compiling cc_features/kernel.cu", "Compiling cc_features/mixed.cc"
	w := SharedWorkspace(t).WithConfig("cuda")
	build := func(w *Workspace, flags ...string) Output {
		targets := []string{"build", "--subcommands", "//cc_features:mixed", "//cc_features:unmarked_kernel"}
		return w.Bazel(append(targets, flags...)...)
	}
	build(w)
	w.BazelFails("build", "//cc_features:undeclared_kernel").Has("error[undeclared-kernel]")
	build(w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_75")).Has(kernel).Lacks(plain, "Compiling cc_features/answer.c")
	w.WantImages("cc_features/mixed", "sm_75.cubin")
	w.WantImages("cc_features/libunmarked_kernel.a", "sm_75.cubin")
	build(w, "--@local_config_cuda//:archs=sm_86").Has(kernel).Lacks(plain, "Compiling cc_features/answer.c")
	w.WantImages("cc_features/mixed", "sm_86.cubin")
}
