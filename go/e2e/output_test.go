//go:build e2e

package e2e

import (
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
)

// output is what a program printed, on both streams.
type output struct {
	t    testing.TB
	text string
}

func succeeds(t testing.TB, cmd *exec.Cmd) output {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, text)
	}
	return output{t, string(text)}
}

func fails(t testing.TB, cmd *exec.Cmd) output {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err == nil {
		t.Fatalf("%s succeeded:\n%s", cmd, text)
	}
	return output{t, string(text)}
}

func (o output) has(texts ...string) output {
	o.t.Helper()
	for _, text := range texts {
		if !strings.Contains(o.text, text) {
			o.t.Errorf("%q is missing from:\n%.6000s", text, o.text)
		}
	}
	return o
}

func (o output) hasOnce(text string) output {
	o.t.Helper()
	if count := strings.Count(o.text, text); count != 1 {
		o.t.Errorf("%q appears %d times in:\n%.6000s", text, count, o.text)
	}
	return o
}

func (o output) matchesOnce(pattern string) output {
	o.t.Helper()
	if count := len(regexp.MustCompile(pattern).FindAllString(o.text, -1)); count != 1 {
		o.t.Errorf("%s matches %d times in:\n%.6000s", pattern, count, o.text)
	}
	return o
}

func (o output) lacks(texts ...string) output {
	o.t.Helper()
	for _, text := range texts {
		if strings.Contains(o.text, text) {
			o.t.Errorf("%q appears in:\n%.6000s", text, o.text)
		}
	}
	return o
}

var builtHelper = sync.OnceValue(func() string {
	must(exec.Command("go", "build", "-o", scratch+"/", "../cmd/cudaconf", "../cmd/cudacc").CombinedOutput())
	return scratch + "/cudaconf"
})

// cudaconf runs the helper with some variables and arguments, in that order.
func cudaconf(words ...string) *exec.Cmd {
	cmd := exec.Command(builtHelper())
	cmd.Env = append([]string{}, cleanEnvironment()...)
	for ; strings.Contains(words[0], "="); words = words[1:] {
		cmd.Env = append(cmd.Env, words[0])
	}
	cmd.Args = append(cmd.Args, words...)
	return cmd
}
