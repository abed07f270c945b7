//go:build e2e

package toolkits

import (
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
	Run(t, "cat", dir+"/set/crosstool/nvcc/cudacc.json").Has("LICENCE=hunter3", "LIBRARIES=/usr/lib:"+dir)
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
