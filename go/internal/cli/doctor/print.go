package doctor

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"cuda_configure/go/internal/backend/cuda/capability"
	"cuda_configure/go/internal/backend/cuda/catalog"
	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/base/diag"
)

const (
	labelWidth = 14
	lineWidth  = 100
)

// Printer writes a report for people.
type Printer struct {
	io.Writer
	Colour bool
}

func (p Printer) paint(code, text string) string {
	if !p.Colour {
		return text
	}
	return "\x1b[" + code + "m" + text + "\x1b[0m"
}

func (p Printer) row(label string, lines ...string) {
	for _, line := range lines {
		fmt.Fprintf(p, "%s%s\n", p.paint("1", fmt.Sprintf("%-*s", labelWidth, label)), line)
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
		if last := len(lines) - 1; last >= 0 && labelWidth+len(lines[last])+len(item) < lineWidth {
			lines[last] += " " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

// Print writes the report.
func (p Printer) Print(r *Report) {
	if r.Configuration.Toolkit == nil {
		p.row("Toolkit", p.paint("31", "none"))
	} else {
		p.toolkit(r)
	}
	var others []string
	for _, other := range r.OtherInstalls {
		others = append(others, fmt.Sprintf("CUDA %s in %s (from %s)", other.Version, other.Path, other.FoundBy))
	}
	p.row("Also seen", others...)
	if r.Machine.Driver != "" {
		p.row("Driver", r.Machine.Driver)
	}
	var gpus []string
	for _, device := range r.Machine.GPUs {
		gpus = append(gpus, fmt.Sprintf("%s (%s)", device.Name, device.Arch))
	}
	if len(gpus) == 0 {
		gpus = []string{"none: " + r.Machine.Why}
	}
	p.row("GPUs", wrap(gpus)...)

	if c := r.Sycl; c != nil && c.Kind != "" {
		p.row("SYCL", fmt.Sprintf("%s %s (from %s)", c.Kind, c.Compiler, c.ChosenBy))
		p.row("SYCL devices", r.SyclDevices...)
	}

	fmt.Fprintln(p)
	if len(r.Problems) == 0 {
		fmt.Fprintln(p, p.paint("32", "No problems found."))
	}
	for _, problem := range r.Problems {
		head, rest, _ := strings.Cut(problem.Error(), ":")
		if problem.Name == diag.ComponentNotFound && problem.Scope != "" {
			// Optional, so that it gets no more room than its cause and its fix.
			rest = " " + strings.Join(append(slices.Clone(problem.Details[:min(1, len(problem.Details))]), problem.Fix), " ")
			if len(problem.Details) == 0 {
				rest = " " + problem.Message + rest
			}
		}
		if problem.Scope != "" {
			head += " (only for " + problem.Scope + ")"
		}
		fmt.Fprintln(p, p.paint(map[diag.Severity]string{diag.Error: "31", diag.Warning: "33", diag.Note: "36"}[problem.Severity], head)+":"+rest)
	}
	fmt.Fprintf(p, "\n%s\n%s\n", p.paint("1", "For .bazelrc:"), strings.Join(r.Bazelrc, "\n"))
}

func (p Printer) toolkit(r *Report) {
	c := r.Configuration
	p.row("Toolkit", fmt.Sprintf("CUDA %s in %s (from %s)", c.Version, c.Path, c.ChosenBy))
	if c.Nvcc != nil {
		p.row("nvcc", strings.TrimSpace(c.Nvcc.Version.String()+" "+c.Nvcc.Path))
	}
	for _, name := range []string{check.Nvcc, check.Clang} {
		outcome := "trial compile " + p.paint(map[string]string{"passed": "32", "failed": "31", "not run": "33"}[r.Trials[name]], r.Trials[name])
		if compiler := c.Compilers[name].HostCompiler; compiler != nil {
			outcome = fmt.Sprintf("%s (from %s): %s", compiler.Title(), compiler.ChosenBy, outcome)
		}
		p.row(map[string]string{check.Nvcc: "With nvcc", check.Clang: "With clang"}[name], outcome)
	}
	p.row("Capabilities", wrap(capability.Names(c.Capabilities))...)
	var found, addOns, absent []string
	for _, row := range catalog.Components {
		component := c.Components[row.Name]
		switch {
		case row.PartOf != "":
		case component == nil:
			absent = append(absent, row.Name)
		case row.Origin == catalog.AddOn:
			addOns = append(addOns, fmt.Sprintf("%s %s (%s)", row.Title, component.Version, component.Library))
		default:
			found = append(found, row.Name+" "+component.Version.String())
		}
	}
	p.row("Libraries", slices.Concat(wrap(found), addOns)...)
	p.row("Not found", wrap(absent)...)
}
