// Package inspect turns the output of `ptxas -v` into a table of each kernel's registers, spills and memory.
package inspect

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ianlancetaylor/demangle"
)

// Report collects the messages of `ptxas -v`, the only source that reports spills. It is a run.Filter.
type Report struct {
	// AwaitsDeviceLink is set for relocatable code, whose figures are not final until the device link adds the callees.
	AwaitsDeviceLink bool
	kernels          []kernel
}

type kernel struct {
	name, arch string
	// figures maps ptxas's name for a resource, such as "smem", to its amount.
	figures map[string]string
}

var (
	entry      = regexp.MustCompile(`Compiling entry function '(.+)' for '(.+)'`)
	properties = regexp.MustCompile(`Function properties for (\S+)`)
	figure     = regexp.MustCompile(`([0-9]+) (?:bytes )?(registers|stack frame|cumulative stack|spill \w+|smem)`)
)

// Apply records ptxas's informational lines, and returns the remaining messages.
func (r *Report) Apply(messages string) string {
	var others strings.Builder
	var current kernel
	subject := ""
	for line := range strings.Lines(messages) {
		if !strings.HasPrefix(line, "ptxas info") && !strings.Contains(line, "bytes stack frame") {
			others.WriteString(line)
			continue
		}
		if match := entry.FindStringSubmatch(line); match != nil {
			current = kernel{name: match[1], arch: match[2], figures: map[string]string{}}
			r.kernels = append(r.kernels, current)
		}
		if match := properties.FindStringSubmatch(line); match != nil {
			subject = match[1]
		}
		if subject != current.name || subject == "" {
			continue // The figures are those of a function that a kernel calls.
		}
		for _, match := range figure.FindAllStringSubmatch(line, -1) {
			current.figures[match[2]] = match[1]
		}
	}
	return others.String()
}

// Table returns a row for each kernel and architecture. The kernel's name comes last, since templates' names are long.
func (r *Report) Table(source string) string {
	if r.AwaitsDeviceLink {
		return source + " has no figures: with rdc or link-time optimisation, the device link decides them.\n" +
			"For the linked figures, run `cuobjdump --dump-resource-usage` on the program.\n"
	}
	if len(r.kernels) == 0 {
		return source + " has no kernels.\n"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "The kernels of %s. Spills, stack and static shared memory are in bytes.\n\n", source)
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Architecture\tRegisters\tSpill stores\tSpill loads\tStack\tShared\tKernel")
	byName := func(a, b kernel) int { return cmp.Compare(demangle.Filter(a.name), demangle.Filter(b.name)) }
	for _, k := range slices.SortedStableFunc(slices.Values(r.kernels), byName) {
		row := []string{k.arch}
		k.figures["stack"] = cmp.Or(k.figures["cumulative stack"], k.figures["stack frame"]) // Includes callees.
		for _, name := range []string{"registers", "spill stores", "spill loads", "stack", "smem"} {
			row = append(row, cmp.Or(k.figures[name], "0"))
		}
		fmt.Fprintln(table, strings.Join(append(row, demangle.Filter(k.name)), "\t"))
	}
	table.Flush()
	return text.String()
}
