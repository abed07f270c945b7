//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// contentsOf returns the text of each file below a directory, and the target of each link.
func contentsOf(dir string) map[string]string {
	contents := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		name := strings.TrimPrefix(path, dir)
		switch {
		case entry.Type() == fs.ModeSymlink:
			contents[name] = "a link to " + strings.TrimPrefix(must(os.Readlink(path)), dir)
		case !entry.IsDir():
			contents[name] = string(must(os.ReadFile(path)))
		}
		return nil
	})
	return contents
}

func TestMemoryChangesNeitherTheRepositoryNorWhatIsWatched(t *testing.T) {
	generate := func(flags ...string) (printed string, contents map[string]string) {
		out := tempDir(t)
		words := []string{"CUDA_TOOLKIT_PATH=" + part(t, "cuda-12.9"), "generate", "--out", out}
		return succeeds(t, cudaconf(append(words, flags...)...)).text, contentsOf(out)
	}
	memory := tempDir(t)
	_, withoutMemory := generate()
	printedFirst, _ := generate("--remember", memory)
	printedAgain, fromMemory := generate("--remember", memory)
	if difference := cmp.Diff(withoutMemory, fromMemory); difference != "" || len(fromMemory) == 0 {
		t.Errorf("of %d files, these differ:\n%s", len(fromMemory), difference)
	}
	if difference := cmp.Diff(printedFirst, printedAgain); difference != "" {
		t.Error(difference)
	}
}
