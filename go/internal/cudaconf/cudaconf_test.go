package cudaconf

import (
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestWrongUsage(t *testing.T) {
	for line, want := range map[string]string{
		"":                       "name a command",
		"detcet":                 `"detcet" is not a command`,
		"detect --out x":         "does not take --out",
		"detect x":               `the argument "x"`,
		"generate":               "needs --out DIR",
		"find-cuda-config":       "needs LIBRARY",
		"detect --os plan9":      "not \"plan9\"",
		"detect --root /no/such": "is not a directory",
		"doctor --compiler gcc":  `nvcc or clang, not "gcc"`,
		"detect --colour":        "-colour",
	} {
		got := run(nil, strings.Fields(line)...)
		if got.status != WrongUsage || got.stdout != "" || !strings.Contains(got.stderr, want) {
			t.Errorf("%q: %+v", line, got)
		}
	}
}

func TestVersionAndHelp(t *testing.T) {
	got := run(nil, "--version")
	if got != (result{Success, "cudaconf 1.2.3\n", ""}) {
		t.Error(got)
	}
	got = run(nil, "detect", "--help")
	if got.status != Success || !strings.Contains(got.stdout, "find-cuda-config") {
		t.Error(got)
	}
}

func TestHelpGivesEachOptionsMeaningFormatAndDefault(t *testing.T) {
	text := run(nil, "--help").stdout
	flags := new(invocation).declareFlags()
	meaningAndDefault := regexp.MustCompile(`^[A-Z].{15,}\. Default: .+\.$`)
	flags.VisitAll(func(option *flag.Flag) {
		format, meaning := flag.UnquoteUsage(option)
		if format != strings.ToUpper(format) || !meaningAndDefault.MatchString(meaning) {
			t.Errorf("--%s lacks its meaning, format or default: %q", option.Name, option.Usage)
		}
		fixture.Contains(t, "the help", text, strings.TrimSpace("--"+option.Name+" "+format), meaning)
	})
	for _, c := range commands {
		if !strings.HasSuffix(c.summary, ".") {
			t.Errorf("the command %s has no summary", c.name)
		}
		fixture.Contains(t, "the help", text, "\n  "+c.name, c.summary)
	}
}

func TestAFailureWritesNothing(t *testing.T) {
	out := t.TempDir()
	got := run(nil, "generate", "--root", t.TempDir(), "--out", out)
	written, _ := os.ReadDir(out)
	if got.status != Misconfigured || got.stdout != "" || len(written) > 0 {
		t.Errorf("%+v, and %v", got, written)
	}
}

func TestGeneratingAgainDropsTheOldToolkit(t *testing.T) {
	root, out := fixture.Build(t, "old: toolkit 11.8\nnew: toolkit 12.4").Root, t.TempDir()
	for _, toolkit := range []string{"/old", "/new"} {
		got := run([]string{"CUDA_TOOLKIT_PATH=" + toolkit}, "generate", "--root", root, "--out", out)
		if got.status != Success {
			t.Fatal(got.stderr)
		}
	}
	libraries, _ := filepath.Glob(out + "/cuda/lib/*.so.*")
	if len(libraries) != 1 || filepath.Base(libraries[0]) != "libcudart.so.12" {
		t.Error(libraries)
	}
}

func TestTheDoctorUsesColourOnlyOnATerminal(t *testing.T) {
	for _, terminal := range []bool{false, true} {
		var report strings.Builder
		Program{Stdout: &report, Terminal: terminal}.Run([]string{"doctor", "--root", t.TempDir()})
		if strings.Contains(report.String(), "\x1b[") != terminal {
			t.Errorf("on a terminal: %v\n%q", terminal, report.String())
		}
	}
	got := run(nil, "doctor", "--json", "--root", t.TempDir())
	fixture.Equal(t, "the status", got.status, Misconfigured)
	fixture.Equal(t, "healthy", got.lookUp("healthy"), "false")
	fixture.Contains(t, "the problems", got.lookUp("problems"), "toolkit-not-found")
}

func TestASavedConfigurationGivesTheSameSubstitutions(t *testing.T) {
	root, out := fixture.Build(t, "usr/local/cuda: toolkit 12.4").Root, t.TempDir()
	run(nil, "save", "--root", root, "--out", out)
	file := out + "/cuda_configuration.json"
	saved, _ := os.ReadFile(file)
	want := run(nil, "substitutions", "--root", root)
	for _, c := range []struct{ content, problem string }{
		{string(saved), ""},
		{"\ufeff" + strings.ReplaceAll(string(saved), "\n", "\r\n"), ""},
		{string(saved[:200]), "is damaged"},
		{"{}", "no format number"},
		{`{"format": 1}`, "lacks parts"},
		{strings.Replace(string(saved), `"name": "cuda.h"`, `"name": "../../../x"`, 1), "outside the repository"},
		{strings.ReplaceAll(string(saved), "/usr/local/cuda", "/gone"), "/gone/bin/nvcc, which does not exist"},
	} {
		if err := os.WriteFile(file, []byte(c.content), 0o666); err != nil {
			t.Fatal(err)
		}
		got := run([]string{"CUDA_TOOLKIT_PATH=/nowhere"}, "substitutions", "--root", root, "--from", file)
		if c.problem == "" && got != want || !strings.Contains(got.stderr, c.problem) {
			t.Errorf("want %q, got status %d: %s", c.problem, got.status, got.stderr)
		}
	}
}
