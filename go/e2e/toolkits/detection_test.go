//go:build e2e

package toolkits

import (
	"os/exec"
	"testing"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/fixture"
)

func TestTheDetectionCacheChangesNoResult(t *testing.T) {
	generate := func(flags ...string) (printed, contents string) {
		out := TempDir(t)
		words := []string{ToolkitEnv(t, "cuda-12.9"), "generate", "--out", out}
		return Succeeds(t, Cudaconf(append(words, flags...)...)).Text, fixture.DescribeTree(t, out)
	}
	cacheDir := TempDir(t)
	_, uncached := generate()
	printedFirst, _ := generate("--remember", cacheDir)
	printedAgain, cached := generate("--remember", cacheDir)
	NewOutput(t, cached).Has("cudacc.json")
	fixture.Equal(t, "the repository", cached, uncached)
	fixture.Equal(t, "the printed result", printedAgain, printedFirst)
}

// wrappedGcc writes a script that runs some lines and then gcc, and returns the variables that choose it.
func wrappedGcc(t *testing.T, dir, lines string) []string {
	WriteFile(t, dir+"/gcc", "#!/bin/sh\n"+lines+"\nexec /usr/bin/gcc \"$@\"\n")
	return []string{ToolkitEnv(t, "cuda-12.9"), "GCC_HOST_COMPILER_PATH=" + dir + "/gcc"}
}

func TestReportsNameAVariableThatTheCompilerNeedsWithoutItsValue(t *testing.T) {
	variables := append(wrappedGcc(t, TempDir(t), `[ "$LICENCE" ] || exit 1`), "LICENCE=hunter2")
	for _, command := range [][]string{{"detect"}, {"doctor", "--json"}} {
		Succeeds(t, Cudaconf(append(variables, command...)...)).Has(`"LICENCE": "(withheld)"`).Lacks("hunter2")
	}
}

func TestASavedConfigurationHasPathsButNoOtherValueOfAVariable(t *testing.T) {
	dir := TempDir(t)
	gcc := wrappedGcc(t, dir, `[ "$LICENCE" ] && [ "$LIBRARIES" ] || exit 1`)
	Succeeds(t, Cudaconf(append(gcc, "LICENCE=hunter2", "LIBRARIES=/usr/lib:"+dir, "save", "--out", dir)...))
	saved := dir + "/cuda_configuration.json"
	Run(t, "cat", saved).Has("/usr/lib:" + dir).Lacks("hunter2")
	generate := []string{"generate", "--from", saved, "--out"}
	Succeeds(t, Cudaconf(append(generate, dir+"/unset")...)).Has("needs the variable LICENCE")
	Succeeds(t, Cudaconf(append(append([]string{"LICENCE=hunter3"}, generate...), dir+"/set")...))
	Run(t, "cat", dir+"/set/crosstool/nvcc/cudacc.json").Has("LIBRARIES=/usr/lib:" + dir).Lacks("hunter3")
	Run(t, "cat", dir+"/set/private/secrets.json").Has("hunter3")
}

func TestALicenceKeyReachesTheCompilerAndNoCacheOrReport(t *testing.T) {
	gcc := wrappedGcc(t, TempDir(t), `[ "$LICENCE" ] || exit 1; set -- -DLENGTH=${#LICENCE} "$@"
case "$*" in *trial.cu*) echo "$LICENCE" >&2; exit 1;; esac`)
	Fails(t, Cudaconf(append(gcc, "LICENCE=hunter2", "doctor")...)).Has("(withheld)").Lacks("hunter2")

	cache := TempDir(t)
	w := SharedWorkspace(t).WithEnv(gcc...).WithConfig("cuda", "--disk_cache="+cache)
	w.Write("licensed/main.cu", "#include <cstdio>\nint main() { printf(\"length %d\", LENGTH); }\n")
	w.Write("licensed/BUILD", `load("@cuda_configure//cuda:defs.bzl", "cuda_binary")
cuda_binary(name = "main", srcs = ["main.cu"])`)
	w.WithEnv("LICENCE=hunter2").Bazel("run", "//licensed:main").Has("length 7")
	w.WithEnv("LICENCE=hunter234").Bazel("run", "//licensed:main").Has("length 9")
	Fails(t, exec.Command("grep", "-r", "hunter2", cache, w.OutputBase+"/external/local_config_cuda/device"))
}

func TestASavedConfigurationNoticesAnotherCompilerAtTheSamePath(t *testing.T) {
	dir := TempDir(t)
	Succeeds(t, Cudaconf(append(wrappedGcc(t, dir, "# One."), "save", "--out", dir)...))
	inputOfActions := func() string {
		Succeeds(t, Cudaconf("generate", "--from", dir+"/cuda_configuration.json", "--out", dir+"/repository"))
		return ReadFile(dir + "/repository/crosstool/nvcc/cudacc.json")
	}
	before := inputOfActions()
	if inputOfActions() != before {
		t.Error("the same compiler has another identity")
	}
	wrappedGcc(t, dir, "# Another.")
	if inputOfActions() == before {
		t.Error("another compiler has the same identity")
	}
}
