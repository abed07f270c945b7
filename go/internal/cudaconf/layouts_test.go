package cudaconf

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/tools/txtar"

	"cuda_configure/go/internal/fixture"
	"cuda_configure/go/internal/repo"
)

func TestLayouts(t *testing.T) {
	files, _ := filepath.Glob(fixture.Testdata(t, "layouts/*.txtar"))
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			runLayout(t, file)
		})
	}
}

func runLayout(t *testing.T, file string) {
	archive, err := txtar.ParseFile(file)
	if err != nil || len(archive.Files) < 2 || archive.Files[0].Name != "tree" {
		t.Fatalf("%s needs a tree and a case: %v", file, err)
	}
	root := fixture.Build(t, string(archive.Files[0].Data)).Root
	for _, section := range archive.Files[1:] {
		name, isCase := strings.CutPrefix(section.Name, "case ")
		if !isCase {
			t.Fatalf("the section %q is not a case", section.Name)
		}
		t.Run(name, func(t *testing.T) {
			c, err := parseCase(strings.ReplaceAll(string(section.Data), "$ROOT", root))
			if err != nil {
				t.Fatal(err)
			}
			c.check(t, root)
		})
	}
}

func (c layoutCase) check(t *testing.T, root string) {
	got := c.run(root, c.command...)
	if got.status != c.status {
		t.Fatalf("status %d, want %d\n%s", got.status, c.status, got.stderr)
	}
	// runOther runs another command with the flags of the case's own.
	runOther := func(command ...string) result {
		other := c.run(root, slices.Concat(command, c.command[1:])...)
		if other.status != Success {
			t.Fatalf("%s fails: %s", command[0], other.stderr)
		}
		return other
	}
	repository := sync.OnceValue(func() string {
		dir := t.TempDir()
		runOther("generate", "--out", dir)
		return dir
	})
	for _, e := range c.expectations {
		var actual string
		switch e.subject {
		case aboutOutput:
			actual = got.stderr + got.stdout
		case aboutJSON:
			actual = got.lookUp(strings.Split(e.name, ".")...)
		case aboutSubstitution:
			actual = runOther("substitutions").lookUp(e.name)
		case aboutFact:
			actual = readFact(t, repository(), e.name)
		case aboutLink:
			actual = strings.TrimPrefix(linkTarget(t, filepath.Join(repository(), "cuda", e.name)), root)
			e.want = strings.TrimPrefix(e.want, root)
		}
		if !e.holdsFor(actual) {
			t.Errorf("%s, but it is:\n%.3000s\n%s", e.line, actual, got.stderr)
		}
	}
}

func (c layoutCase) run(root string, args ...string) result {
	if !c.live {
		args = slices.Concat(args, []string{"--root", root})
	}
	return run(c.environ, args...)
}

// readFact returns the text of a field of TOOLKIT in a generated repository.
func readFact(t *testing.T, repository, field string) string {
	text, err := os.ReadFile(filepath.Join(repository, repo.FactsFile))
	if err != nil {
		t.Fatal(err)
	}
	return fixture.Fact(t, string(text), field)
}

func linkTarget(t *testing.T, file string) string {
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		t.Error(err)
	}
	if _, err := os.Lstat(file); err != nil {
		return noValue
	}
	target, err := os.Readlink(file)
	if err != nil {
		t.Error(err)
	}
	return target
}
