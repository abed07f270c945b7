// Package doctor makes and prints the report of `cudaconf doctor`, which covers every back end.
package doctor

import (
	"maps"

	"cuda_configure/go/internal/backend"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/settings"
)

// Report joins the findings of the back ends.
type Report struct {
	// Healthy concerns only the back end that the user builds with.
	Healthy  bool
	Rows     []backend.Row
	Facts    map[string]any
	Problems diag.List
	Bazelrc  []string
}

// Examine configures and examines each back end. The request is for the first, whose repository runs the doctor.
func Examine(backends []backend.Backend, request backend.Request) *Report {
	first := backends[0].Configure(request).Examine()
	all := []*backend.Findings{first}
	// The attributes, the name and the saved or pinned tools belong to the first back end's repository.
	forOthers := backend.Request{
		Machine: request.Machine,
		Input:   settings.Input{Variables: request.Input.Variables, Directory: request.Input.Directory},
	}
	for _, other := range backends[1:] {
		findings := other.Configure(forOthers).Examine()
		if findings != nil {
			all = append(all, findings)
		}
	}

	used := inUse(all)
	if used != first {
		// A user who builds with another back end does not need the first to be installed.
		first.Problems = first.Problems.Where(func(d *diag.Diagnostic) bool { return d.Name != first.NotInstalled })
		first.Bazelrc = nil
	}
	report := &Report{Healthy: used.Healthy, Facts: map[string]any{}, Bazelrc: []string{}}
	for _, findings := range all {
		report.Rows = append(report.Rows, findings.Rows...)
		maps.Copy(report.Facts, findings.Facts)
		report.Problems.Add(findings.Problems...)
		report.Bazelrc = append(report.Bazelrc, findings.Bazelrc...)
	}
	return report
}

// inUse returns the findings of the back end that the user builds with. That is the first, unless the first is off and
// not installed while another is on and installed.
func inUse(all []*backend.Findings) *backend.Findings {
	first := all[0]
	if first.SwitchedOn || first.Installed {
		return first
	}
	for _, other := range all[1:] {
		if other.SwitchedOn && other.Installed {
			return other
		}
	}
	return first
}

// JSON returns what `cudaconf doctor --json` prints.
func (r *Report) JSON(release string) map[string]any {
	object := map[string]any{"release": release, "healthy": r.Healthy, "problems": r.Problems, "bazelrc": r.Bazelrc}
	maps.Copy(object, r.Facts)
	return object
}
