package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/base/diag"
)

const (
	labelWidth = 14
	lineWidth  = 100
)

// ANSI colour codes.
const (
	bold   = "1"
	red    = "31"
	green  = "32"
	yellow = "33"
	cyan   = "36"
)

var (
	toneColours     = map[backend.Tone]string{backend.Good: green, backend.Bad: red, backend.Undecided: yellow}
	severityColours = map[diag.Severity]string{diag.Error: red, diag.Warning: yellow, diag.Note: cyan}
)

// Printer writes a report as text.
type Printer struct {
	io.Writer
	Colour bool
}

// Print writes the report.
func (p Printer) Print(r *Report) {
	for _, row := range r.Rows {
		p.printRow(row)
	}
	fmt.Fprintln(p)
	if len(r.Problems) == 0 {
		fmt.Fprintln(p, p.paint(green, "No problems found."))
	}
	for _, problem := range r.Problems {
		p.printProblem(problem)
	}
	fmt.Fprintln(p)
	if len(r.Bazelrc) == 0 {
		fmt.Fprintln(p, "No lines are needed in .bazelrc.")
		return
	}
	fmt.Fprintln(p, p.paint(bold, "For .bazelrc:"))
	fmt.Fprintln(p, strings.Join(r.Bazelrc, "\n"))
}

func (p Printer) paint(code, text string) string {
	if !p.Colour || text == "" {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (p Printer) printRow(row backend.Row) {
	var opening []string
	if row.Text != "" || row.Verdict != "" {
		opening = []string{row.Text + p.paint(toneColours[row.Tone], row.Verdict)}
	}
	label := row.Label
	for _, line := range slices.Concat(opening, wrap(row.Items), row.Lines) {
		fmt.Fprintln(p, p.paint(bold, fmt.Sprintf("%-*s", labelWidth, label))+line)
		label = ""
	}
}

// wrap fills lines with a list of items.
func wrap(items []string) []string {
	var lines []string
	for i, item := range items {
		if i < len(items)-1 {
			item += ","
		}
		last := len(lines) - 1
		if last >= 0 && labelWidth+len(lines[last])+len(item) < lineWidth {
			lines[last] += " " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

func (p Printer) printProblem(problem *diag.Diagnostic) {
	heading, body, _ := strings.Cut(problem.Error(), ": ")
	if problem.Name == diag.ComponentNotFound && problem.Scope != "" {
		// An optional library gets only one line, with its cause and its fix.
		cause := problem.Message
		if len(problem.Details) > 0 {
			cause = problem.Details[0]
		}
		body = cause + " " + problem.Fix
	}
	if problem.Scope != "" {
		heading += " (only for " + problem.Scope + ")"
	}
	fmt.Fprintln(p, p.paint(severityColours[problem.Severity], heading)+": "+body)
}
