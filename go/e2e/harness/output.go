//go:build e2e

// This file runs programs, and makes assertions on what they print.

package harness

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

// Output is what a program printed on both streams. Its assertions return it, so that they can be chained.
type Output struct {
	t    testing.TB
	Text string
}

// NewOutput wraps any text, to make assertions on it.
func NewOutput(t testing.TB, text string) Output { return Output{t, text} }

// Run runs a program that must succeed.
func Run(t testing.TB, program string, args ...string) Output {
	t.Helper()
	return Succeeds(t, exec.Command(program, args...))
}

// Succeeds runs a command, and ends the test if the command fails.
func Succeeds(t testing.TB, cmd *exec.Cmd) Output {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, text)
	}
	return Output{t, string(text)}
}

// Fails runs a command, and ends the test if the command succeeds.
func Fails(t testing.TB, cmd *exec.Cmd) Output {
	t.Helper()
	text, err := cmd.CombinedOutput()
	if err == nil {
		t.Fatalf("%s succeeded:\n%s", cmd, text)
	}
	return Output{t, string(text)}
}

// Line returns the output of a program that prints one line, without the line's end.
func (o Output) Line() string { return strings.TrimSpace(o.Text) }

// Has checks that each text occurs.
func (o Output) Has(texts ...string) Output {
	o.t.Helper()
	fixture.Contains(o.t, "the output", o.Text, texts...)
	return o
}

// Lacks checks that none of the texts occurs.
func (o Output) Lacks(texts ...string) Output {
	o.t.Helper()
	fixture.Lacks(o.t, "the output", o.Text, texts...)
	return o
}

// HasOnce checks that a text occurs exactly once.
func (o Output) HasOnce(text string) Output {
	o.t.Helper()
	return o.MatchesOnce(regexp.QuoteMeta(text))
}

// MatchesOnce checks that a regular expression matches exactly once.
func (o Output) MatchesOnce(pattern string) Output {
	o.t.Helper()
	if count := len(regexp.MustCompile(pattern).FindAllString(o.Text, -1)); count != 1 {
		o.t.Errorf("%s matches %d times in:\n%.6000s", pattern, count, o.Text)
	}
	return o
}
