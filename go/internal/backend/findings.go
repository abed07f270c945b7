package backend

import "cuda_configure/go/internal/base/diag"

// Findings are one back end's part of the doctor's report.
type Findings struct {
	// SwitchedOn and Installed tell the doctor which back end the user builds with.
	SwitchedOn, Installed bool
	// Healthy means that nothing is known to stop a build that uses the back end with no further flag.
	Healthy bool
	// Rows are the lines of the text report.
	Rows []Row
	// Facts go at the top level of the JSON report, so no two back ends may share a key.
	Facts map[string]any
	// Problems leaves out what the user has no reason to repair, such as optional libraries that are not installed.
	Problems diag.List
	// NotInstalled is the diagnostic which says only that the back end is not installed. The doctor drops it for a
	// user who builds with another back end.
	NotInstalled diag.Name
	// Bazelrc holds the lines that make builds find what the doctor found, whatever shell they start from.
	Bazelrc []string
}

// Row is one labelled entry of the report. A row with nothing but a label is not shown.
type Row struct {
	Label string
	// Text comes first, and Verdict follows on the same line, in the colour of Tone.
	Text, Verdict string
	Tone          Tone
	// Items are separated by commas, and fill as many lines as they need.
	Items []string
	// Lines come last, each on its own.
	Lines []string
}

// Tone says whether a verdict is good news.
type Tone int

// The tones.
const (
	Undecided Tone = iota
	Good
	Bad
)
