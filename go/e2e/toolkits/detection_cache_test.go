//go:build e2e

package toolkits

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	. "cuda_configure/go/e2e/harness"
	"cuda_configure/go/internal/fixture"
)

func TestMemoryChangesNeitherTheRepositoryNorWhatIsWatched(t *testing.T) {
	generate := func(flags ...string) (printed, contents string) {
		out := TempDir(t)
		words := []string{"CUDA_TOOLKIT_PATH=" + Installed(t, "cuda-12.9"), "generate", "--out", out}
		return Succeeds(t, Cudaconf(append(words, flags...)...)).Text, fixture.DescribeTree(t, out)
	}
	memory := TempDir(t)
	_, withoutMemory := generate()
	printedFirst, _ := generate("--remember", memory)
	printedAgain, fromMemory := generate("--remember", memory)
	if difference := cmp.Diff(withoutMemory, fromMemory); difference != "" || len(fromMemory) == 0 {
		t.Errorf("of %d bytes, these differ:\n%s", len(fromMemory), difference)
	}
	if difference := cmp.Diff(printedFirst, printedAgain); difference != "" {
		t.Error(difference)
	}
}
