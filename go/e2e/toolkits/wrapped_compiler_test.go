//go:build e2e

package toolkits

import (
	"os"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// wrappedGcc writes a script that runs some lines and then gcc, and returns the variables that choose it.
func wrappedGcc(t *testing.T, dir, lines string) []string {
	if err := os.WriteFile(dir+"/gcc", []byte("#!/bin/sh\n"+lines+"\nexec /usr/bin/gcc \"$@\"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	return []string{"CUDA_TOOLKIT_PATH=" + Installed(t, "cuda-12.9"), "GCC_HOST_COMPILER_PATH=" + dir + "/gcc"}
}

func TestReportsNameAVariableThatTheCompilerNeedsWithoutItsValue(t *testing.T) {
	variables := append(wrappedGcc(t, TempDir(t), `[ "$LICENCE" ] || exit 1`), "LICENCE=hunter2")
	for _, command := range [][]string{{"detect"}, {"doctor", "--json"}} {
		Succeeds(t, Cudaconf(append(variables, command...)...)).Has(`"LICENCE": "(withheld)"`).Lacks("hunter2")
	}
}

func TestASavedConfigurationNoticesAnotherCompilerAtTheSamePath(t *testing.T) {
	dir := TempDir(t)
	Succeeds(t, Cudaconf(append(wrappedGcc(t, dir, "# One."), "save", "--out", dir)...))
	inputOfActions := func() string {
		Succeeds(t, Cudaconf("generate", "--from", dir+"/cuda_configuration.json", "--out", dir+"/repository"))
		return string(Must(os.ReadFile(dir + "/repository/crosstool/nvcc/cudacc.json")))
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
