//go:build e2e

package downloads

import (
	"fmt"
	"os"
	"os/exec"
	"testing"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/fixture"
)

func TestInstallDeletesNothingForANameThatIsNoPart(t *testing.T) {
	parent := TempDir(t)
	ownCache := parent + "/cache"
	kept := []string{parent + "/beside", ownCache + "/a/b/c", ownCache + "/output/c", ownCache + "/lint/.installed"}
	for _, file := range kept {
		WriteFile(t, file, "")
	}
	install := func(names ...string) *exec.Cmd {
		cmd := exec.Command(Checkout+"/tools/install", names...)
		cmd.Env = append(os.Environ(), "CUDA_CONFIGURE_CACHE="+ownCache)
		return cmd
	}
	for _, names := range [][]string{
		{}, {""}, {"."}, {".."}, {"a/b"}, {"output"}, {"lint/"}, {"bazel-7/.."}, {"bazel-"}, {"--help"}, {"lint", " "},
	} {
		cmd := install(names...)
		Fails(t, cmd).Has("Usage: tools/install")
		fixture.Equal(t, fmt.Sprintf("the status for %q", names), cmd.ProcessState.ExitCode(), 2)
	}
	Succeeds(t, install("lint"))
	for _, file := range kept {
		if _, err := os.Stat(file); err != nil {
			t.Error(err)
		}
	}
}
