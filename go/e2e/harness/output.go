//go:build e2e

package harness

import (
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// Output is what a program printed, on both streams.
type Output struct {
	t    testing.TB
	Text string
}

// NewOutput wraps a text, to make assertions on it.
func NewOutput(t testing.TB, text string) Output { return Output{t, text} }

func Succeeds(t testing.TB, cmd *exec.Cmd) Output {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, text)
	}
	return NewOutput(t, string(text))
}

func Fails(t testing.TB, cmd *exec.Cmd) Output {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err == nil {
		t.Fatalf("%s succeeded:\n%s", cmd, text)
	}
	return NewOutput(t, string(text))
}

func (o Output) Has(texts ...string) Output {
	o.t.Helper()
	for _, text := range texts {
		if !strings.Contains(o.Text, text) {
			o.t.Errorf("%q is missing from:\n%.6000s", text, o.Text)
		}
	}
	return o
}

func (o Output) HasOnce(text string) Output {
	o.t.Helper()
	if count := strings.Count(o.Text, text); count != 1 {
		o.t.Errorf("%q appears %d times in:\n%.6000s", text, count, o.Text)
	}
	return o
}

func (o Output) MatchesOnce(pattern string) Output {
	o.t.Helper()
	if count := len(regexp.MustCompile(pattern).FindAllString(o.Text, -1)); count != 1 {
		o.t.Errorf("%s matches %d times in:\n%.6000s", pattern, count, o.Text)
	}
	return o
}

func (o Output) Lacks(texts ...string) Output {
	o.t.Helper()
	for _, text := range texts {
		if strings.Contains(o.Text, text) {
			o.t.Errorf("%q appears in:\n%.6000s", text, o.Text)
		}
	}
	return o
}

var builtHelper = sync.OnceValue(func() string {
	Must(exec.Command("go", "build", "-o", Scratch+"/", "cuda_configure/go/cmd/cudaconf",
		"cuda_configure/go/cmd/cudacc").CombinedOutput())
	return Scratch + "/cudaconf"
})

// Cudaconf runs the helper with some variables and arguments, in that order.
func Cudaconf(words ...string) *exec.Cmd {
	cmd := exec.Command(builtHelper())
	cmd.Env = append([]string{}, CleanEnvironment()...)
	for ; strings.Contains(words[0], "="); words = words[1:] {
		cmd.Env = append(cmd.Env, words[0])
	}
	cmd.Args = append(cmd.Args, words...)
	return cmd
}
