// Package ptxas makes the errors of NVIDIA's assembler readable. ptxas prints mangled names, and does not say which
// architecture failed.
package ptxas

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"cuda_configure/go/internal/driver/run"
)

var (
	warningOrError = run.LazyRegexp(`^ptxas\b(?:.*?; | )(warning|error|fatal) *: `)
	// With rdc, a function of internal linkage has a prefix before its mangled name.
	mangled = run.LazyRegexp(`\b(?:__nv_static_\w*?)?(_Z\w+)`)
	size    = run.LazyRegexp(`\b0x([0-9a-f]+) (bytes|max)\b`)
)

func isError(line string) bool {
	match := warningOrError().FindStringSubmatch(line)
	return match != nil && match[1] != "warning"
}

// Readable demangles names and writes sizes in decimal. "ptxas info" lines are unchanged, since tools parse them.
func Readable(messages string) string {
	var edited strings.Builder
	for line := range strings.Lines(messages) {
		// With rdc, it is nvlink that checks a kernel against the limits of the GPU.
		isOfLimit := strings.HasPrefix(line, "nvlink") && strings.Contains(line, "Entry function")
		if isOfLimit || strings.HasPrefix(line, "ptxas") && warningOrError().MatchString(line) {
			line = size().ReplaceAllStringFunc(mangled().ReplaceAllStringFunc(line, demangled), inDecimal)
		}
		edited.WriteString(line)
	}
	return edited.String()
}

func demangled(symbol string) string {
	name, err := demangle.ToString(mangled().FindStringSubmatch(symbol)[1])
	if err != nil {
		return symbol
	}
	return name
}

func inDecimal(text string) string {
	match := size().FindStringSubmatch(text)
	number, err := strconv.ParseUint(match[1], 16, 64)
	if err != nil {
		return text
	}
	return fmt.Sprint(number, " ", match[2])
}

// errorsFor returns the errors in the messages of one ptxas run, each followed by its architecture as in nvlink's.
func errorsFor(arch, messages string) string {
	var errors strings.Builder
	for line := range strings.Lines(messages) {
		if isError(line) {
			fmt.Fprintf(&errors, "%s (target: %s)\n", strings.TrimRight(line, "\r\n"), arch)
		}
	}
	return errors.String()
}

// withErrors replaces all of ptxas's errors in the messages with errors, at the place of the first one.
func withErrors(messages, errors string) string {
	var edited strings.Builder
	for line := range strings.Lines(messages) {
		if isError(line) {
			line, errors = errors, ""
		}
		edited.WriteString(line)
	}
	return edited.String()
}
