package codegen

import (
	"os"
	"strings"
	"testing"
)

func read(t *testing.T, name string) string {
	content, err := os.ReadFile("../../../" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestCheckedInFilesAreCurrent(t *testing.T) {
	for name, want := range Files() {
		if read(t, name) != want {
			t.Errorf("%s is stale; run: go run ./go/cmd/generate", name)
		}
	}
}

func TestProjectBazelrcHasEveryLineOfCudaBazelrc(t *testing.T) {
	ours := read(t, ".bazelrc")
	for line := range strings.Lines(read(t, "cuda.bazelrc")) {
		if strings.HasPrefix(line, "build") && !strings.Contains(ours, line) {
			t.Errorf(".bazelrc lacks %s", line)
		}
	}
}
