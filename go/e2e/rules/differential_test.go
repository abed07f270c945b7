//go:build e2e

package rules

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// testdata/differential is copied to these two packages. One command builds the first with Bazel's C++ rules and the
// second with the CUDA rules, and the tests compare the results.
const underCc, underCuda = "under_cc", "under_cuda"

const cudaRules = `load("@cuda_configure//cuda:defs.bzl", "cuda_binary", "cuda_library", "cuda_test")
binary, library, test = cuda_binary, cuda_library, cuda_test
`

// withBothCopies adds the packages until the test ends.
func withBothCopies(w *Workspace) *Workspace {
	w.CopyPackage(underCc, "differential")
	w.CopyPackage(underCuda, "differential")
	w.Write(underCuda+"/rules.bzl", cudaRules)
	// Outside the workspace, and not in /tmp, so that the sandbox shows it.
	outside := TempDir(w)
	w.Write(outside+"/outside.h", "")
	return w.WithFlags("--define=OUTSIDE=" + outside)
}

// forBoth repeats each argument that has PACKAGE in it, once for each copy.
func forBoth(args string) []string {
	var all []string
	for _, arg := range strings.Fields(args) {
		all = append(all, strings.ReplaceAll(arg, "PACKAGE", underCc))
		if strings.Contains(arg, "PACKAGE") {
			all = append(all, strings.ReplaceAll(arg, "PACKAGE", underCuda))
		}
	}
	return all
}

// wantSame checks that a function gives the same text for both copies, and returns that text.
func wantSame(w *Workspace, what string, of func(copy string) string) Output {
	w.Helper()
	want := strings.ReplaceAll(of(underCc), underCc, "PACKAGE")
	w.Equal("under the CUDA rules, "+what, strings.ReplaceAll(of(underCuda), underCuda, "PACKAGE"), want)
	return NewOutput(w, want)
}

func distinctMatches(pattern, text string) string {
	return strings.Join(slices.Compact(SortedMatches(pattern, text)), " ")
}

// buildBoth wants the same targets to build in both copies. It returns their names, and Bazel's log.
func buildBoth(w *Workspace, args string) (built, log string) {
	w.Helper()
	text, _ := w.Command(forBoth("build --keep_going --show_result=999 --subcommands " + args)...).CombinedOutput()
	built = wantSame(w, "what builds with "+args, func(copy string) string {
		return distinctMatches(`Target //`+copy+`:(\S+) up-to-date`, string(text))
	}).Text
	if w.Failed() || built == "" {
		w.Fatalf("%s", regexp.MustCompile(`(?ms)^SUBCOMMAND.*?\)\n#[^\n]*\n#[^\n]*\n`).ReplaceAll(text, nil))
	}
	return built, string(text)
}

func wantBuilt(w *Workspace, args, want string) {
	w.Helper()
	built, _ := buildBoth(w, args)
	w.Equal("what builds with "+args, built, want)
}

// runBoth wants a program to print the same lines. The order in which its objects start is the linker's choice.
func runBoth(w *Workspace, program string) Output {
	w.Helper()
	return wantSame(w, "the output of "+program, func(copy string) string {
		return strings.Join(slices.Sorted(strings.Lines(w.RunDirectly(copy+"/"+program).Text)), "")
	})
}

// tryFlags builds the small program, and wants the flags to show in its output as they do under Bazel's rules.
func tryFlags(w *Workspace, flags string, shown ...string) {
	w.Helper()
	wantBuilt(w, flags+" //PACKAGE:small", "small")
	runBoth(w, "small").Has(shown...)
}

func compareAttributes(w *Workspace) {
	w.Helper()
	wantBuilt(w, "//PACKAGE:all", "allocator attributes every_attribute generate grouped hidden layer libplugin.so "+
		"other_allocator over_shared_library report small small_library variables")
	runBoth(w, "attributes").Has("ONE=fastbuild TWO=a b THREE=17 LANGUAGE=cxx", "LANGUAGE=c ", "ONE=not split -DTWO",
		"LOCAL=PACKAGE/bytes.inc", "FROM_MALLOC=1", `BAZEL_CURRENT_REPOSITORY=""`, "1 5 1 1 bytes 1 1 1", "same_name")
	runBoth(w, "over_shared_library").Has("first PACKAGE/first.cc")
}

func compareEdit(w *Workspace, file, wantCompiled, wantPrinted string) {
	w.Helper()
	for _, copy := range []string{underCc, underCuda} {
		w.Edit(copy+"/"+file, "1", "2")
	}
	_, log := buildBoth(w, "//PACKAGE:attributes")
	compiled := wantSame(w, "what an edit of "+file+" compiles", func(copy string) string {
		// Assembly is compiled after any edit of its inputs, because no compiler lists what it includes.
		return distinctMatches(`action '(?:Compiling|Preprocessing) `+copy+`/([^']+\.cc?)'`, log)
	})
	w.Equal("what an edit of "+file+" compiles", compiled.Text, wantCompiled)
	runBoth(w, "attributes").Has(wantPrinted)
}

func TestCudaRulesBehaveAsBazelsCxxRules(t *testing.T) {
	w := withBothCopies(SharedWorkspace(t).KeepToolchain())
	compareAttributes(w)

	compareEdit(w, "unread.h", "", "1 5 1 1 bytes 1")
	compareEdit(w, "hidden.h", "attributes.cc", "1 5 2 1 bytes 1")
	compareEdit(w, "bytes.inc", "", "1 5 2 1 bytes 2")
	compareEdit(w, "public/api/public.h", "attributes.cc", "1 5 2 2 bytes 2")

	tryFlags(w, "-c opt --copt=-DONE=copt --cxxopt=-DLANGUAGE=cxx --conlyopt=-DLANGUAGE=c --cxxopt=-std=c++17 "+
		`--per_file_copt=PACKAGE/.*,-main@-DTWO=by_path --per_file_copt=//PACKAGE:first\.cc@-DTHREE=by_label,-UNDEBUG`,
		"first.cc: ONE=copt TWO=by_path THREE=by_label LANGUAGE=cxx", "main.cc: ONE=copt TWO=TWO THREE=THREE",
		"language.c: ONE=copt TWO=by_path THREE=THREE LANGUAGE=c ", "NDEBUG=1", "NDEBUG=NDEBUG", "201703L")
}

// compareCoverage wants the same files in the report: those that Bazel lists, and that gcov has counters for.
func compareCoverage(w *Workspace, flags, want string) {
	w.Helper()
	const merger = "//" + underCc + ":merger"
	w.Bazel(append(forBoth("coverage //PACKAGE:measured "+strings.ReplaceAll(flags, "EITHER", "under_c[a-z]+")),
		"--coverage_output_generator="+merger, "--coverage_report_generator="+merger)...)
	measured := wantSame(w, "coverage with "+flags, func(copy string) string {
		listed, counted, _ := strings.Cut(w.Read("bazel-testlogs/"+copy+"/measured/coverage.dat"), "counted:")
		files := strings.Fields(distinctMatches(`(?m)^`+copy+`/(.*)$`, listed))
		return strings.Join(slices.DeleteFunc(files, func(file string) bool {
			return !strings.Contains(counted, `"`+copy+"/"+file+`"`)
		}), " ")
	})
	w.Equal("the files that are measured with "+flags, measured.Text, want)
}

func TestCudaRulesGiveTheSameCoverageAsBazels(t *testing.T) {
	w := withBothCopies(SharedWorkspace(t).KeepToolchain()).WithFlags("--platform_suffix=coverage")
	compareCoverage(w, "--instrumentation_filter=^//EITHER:small_library$", "first.cc language.c")
	compareCoverage(w, "--instrumentation_filter=^//EITHER:report$", "report.h")
	compareCoverage(w, "--instrumentation_filter=//EITHER,-:small_library$ --instrument_test_targets",
		"main.cc report.h")
}

func compareChecks(w *Workspace) {
	w.Helper()
	wantBuilt(w.WithEnv("CC=/usr/bin/clang-19"), "--process_headers_in_dependencies //PACKAGE:direct_layer "+
		"//PACKAGE:refused_indirect_layer //PACKAGE:refused_private_header //PACKAGE:complete_header "+
		"//PACKAGE:refused_incomplete_header", "complete_header direct_layer")
}

func TestCudaRulesCheckLayersAndHeaders(t *testing.T) {
	SharedWorkspace(t).KeepToolchain().EachCompiler(func(w *Workspace, _ string) { compareChecks(withBothCopies(w)) })
}
