package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"cuda_configure/go/internal/fixture"
)

type result struct {
	status         int
	stdout, stderr string
}

func run(environ []string, args ...string) result {
	var stdout, stderr strings.Builder
	status := Program{Release: "1.2.3", Environ: environ, Stdout: &stdout, Stderr: &stderr}.Run(args)
	return result{status, stdout.String(), stderr.String()}
}

// lookUp follows a dotted path through JSON.
func (r result) lookUp(keys ...string) string {
	var value any
	_ = json.Unmarshal([]byte(r.stdout), &value)
	for _, key := range keys {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	if value == nil {
		return "(none)"
	}
	if list, ok := value.([]any); ok {
		return strings.Trim(fmt.Sprint(list), "[]")
	}
	return fmt.Sprint(value)
}

func TestLayouts(t *testing.T) {
	files, _ := filepath.Glob("../../../testdata/layouts/*.txtar")
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil || len(archive.Files) < 2 {
			t.Fatalf("%s needs a tree and a case: %v", file, err)
		}
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			tree := fixture.Build(t, string(archive.Files[0].Data))
			for _, section := range archive.Files[1:] {
				t.Run(strings.TrimPrefix(section.Name, "case "), func(t *testing.T) { runCase(t, tree.Root, string(section.Data)) })
			}
		})
	}
}

func runCase(t *testing.T, root, text string) {
	var environ, expectations []string
	command, flags, wantStatus := []string{"detect"}, []string{"--root", root}, 0
	for line := range strings.Lines(strings.ReplaceAll(text, "$ROOT", root)) {
		line = strings.TrimSpace(line)
		first, rest, _ := strings.Cut(line, " ")
		switch {
		case line == "" || first == "#":
		case line == "live":
			flags = nil
		case first == "$":
			command = strings.Fields(rest)
		case first == "status":
			wantStatus, _ = strconv.Atoi(rest)
		case strings.Contains(first, "="):
			environ = append(environ, line)
		default:
			expectations = append(expectations, line)
		}
	}
	got := run(environ, append(command, flags...)...)
	if got.status != wantStatus || len(expectations) == 0 {
		t.Fatalf("status %d, want %d, with %d expectations\n%s", got.status, wantStatus, len(expectations), got.stderr)
	}
	flags = append(flags, command[1:]...)
	for _, line := range expectations {
		first, rest, _ := strings.Cut(line, " ")
		relation, want, _ := strings.Cut(rest, " ")
		var actual string
		switch {
		case first == "says" || first == "never":
			if said := got.stderr + got.stdout; strings.Contains(said, rest) != (first == "says") {
				t.Errorf("%s:\n%.3000s", line, said)
			}
			continue
		case first == "link":
			out := t.TempDir()
			run(environ, append([]string{"generate", "--out", out}, flags...)...)
			target, err := os.Readlink(filepath.Join(out, "cuda", relation))
			if actual, relation, want = strings.TrimPrefix(target, root), "=", strings.TrimPrefix(strings.TrimPrefix(want, "= "), root); err != nil {
				actual = "(none)"
			}
		case strings.HasPrefix(first, "%{"):
			actual = run(environ, append([]string{"substitutions"}, flags...)...).lookUp(first)
		default:
			actual = got.lookUp(strings.Split(first, ".")...)
		}
		if relation == "=" && actual != want || relation != "=" && !strings.Contains(actual, want) {
			t.Errorf("%s, but it is %.2000q\n%s", line, actual, got.stderr)
		}
	}
}
