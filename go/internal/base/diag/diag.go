// Package diag defines the named errors, warnings and notes that tell users what is wrong and how to fix it.
package diag

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a build can go on.
type Severity string

// The severities, from harmless to blocking.
const (
	Note    Severity = "note"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Diagnostic is one error, warning or note.
type Diagnostic struct {
	Name     Name     `json:"name"`
	Severity Severity `json:"severity"`
	// Scope is the compiler or component that an error breaks. Empty means every CUDA build.
	Scope     string   `json:"scope,omitempty"`
	Message   string   `json:"message"`
	LookedFor string   `json:"looked_for,omitempty"`
	LookedIn  []string `json:"looked_in,omitempty"`
	Details   []string `json:"details,omitempty"`
	Fix       string   `json:"fix,omitempty"`
}

// New starts a diagnostic with the severity that the catalogue gives its name.
func New(name Name, format string, args ...any) *Diagnostic {
	return &Diagnostic{Name: name, Severity: Catalogue[name].Severity, Message: fmt.Sprintf(format, args...)}
}

// Looked records what was searched for and where, shown as "Looked for WHAT in:".
func (d *Diagnostic) Looked(what string, where []string) *Diagnostic {
	d.LookedFor, d.LookedIn = what, where
	return d
}

// Because adds lines of detail below the message.
func (d *Diagnostic) Because(details ...string) *Diagnostic {
	d.Details = append(d.Details, details...)
	return d
}

// WithFix sets the advice that is shown after "Fix:".
func (d *Diagnostic) WithFix(format string, args ...any) *Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// OnlyFor limits an error to the builds that use one compiler or component.
func (d *Diagnostic) OnlyFor(scope string) *Diagnostic {
	d.Scope = scope
	return d
}

const placesShown = 16

func (d *Diagnostic) Error() string {
	lines := []string{fmt.Sprintf("%s[%s]: %s", d.Severity, d.Name, d.Message)}
	if d.LookedFor != "" {
		lines = append(lines, "  Looked for "+d.LookedFor+" in:")
		for _, place := range d.LookedIn[:min(len(d.LookedIn), placesShown)] {
			lines = append(lines, "    "+place)
		}
		more := len(d.LookedIn) - placesShown
		if more > 0 {
			lines = append(lines, fmt.Sprintf("    and %d more, which `cudaconf doctor --json` lists", more))
		}
	}
	for _, detail := range d.Details {
		lines = append(lines, "  "+detail)
	}
	if d.Fix != "" {
		lines = append(lines, "  Fix: "+d.Fix)
	}
	return strings.Join(lines, "\n")
}

// List collects diagnostics in the order they were found.
type List []*Diagnostic

// Add appends the diagnostics that are neither nil nor already listed.
func (l *List) Add(found ...*Diagnostic) {
	for _, d := range found {
		isSame := func(old *Diagnostic) bool { return old.Scope == d.Scope && old.Message == d.Message }
		if d != nil && !slices.ContainsFunc(*l, isSame) {
			*l = append(*l, d)
		}
	}
}

// Errors returns the errors of one scope. The empty scope selects the errors that stop every CUDA build.
func (l List) Errors(scope string) List {
	return l.Where(func(d *Diagnostic) bool { return d.Severity == Error && d.Scope == scope })
}

// First returns a list of the first diagnostic, if there is one.
func (l List) First() List { return l[:min(1, len(l))] }

// NonErrors returns the notes and warnings.
func (l List) NonErrors() List {
	return l.Where(func(d *Diagnostic) bool { return d.Severity != Error })
}

// Where returns the diagnostics for which keep returns true.
func (l List) Where(keep func(*Diagnostic) bool) List {
	return slices.DeleteFunc(slices.Clone(l), func(d *Diagnostic) bool { return !keep(d) })
}

func (l List) String() string {
	texts := make([]string, len(l))
	for i, d := range l {
		texts[i] = d.Error()
	}
	return strings.Join(texts, "\n")
}
