//go:build e2e

package e2e

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"cuda_configure/go/internal/fixture"
)

func TestMemoryChangesNeitherTheRepositoryNorWhatIsWatched(t *testing.T) {
	generate := func(flags ...string) (printed, contents string) {
		out := tempDir(t)
		words := []string{"CUDA_TOOLKIT_PATH=" + part(t, "cuda-12.9"), "generate", "--out", out}
		return succeeds(t, cudaconf(append(words, flags...)...)).text, fixture.DescribeTree(t, out)
	}
	memory := tempDir(t)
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
