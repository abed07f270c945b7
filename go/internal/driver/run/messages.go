// This file divides a compiler's messages into diagnostics, so that each is shown once.

package run

import (
	"regexp"
	"strings"
	"sync"
)

// The kinds of line in the messages of a compiler.
var (
	colour = LazyRegexp("\x1b\\[[0-9;]*[mK]")
	// gcc, clang and nvcc's front ends all write "place: severity".
	diagnostic = LazyRegexp(`^\S.*: (?:fatal |catastrophic )?(warning|error|remark)(?: #[\w-]+)?: `)
	// includeChain is an "In file included from" line, which belongs to the diagnostic or note after it.
	includeChain = LazyRegexp(`^(?:In file included| +) from .*[:,]\n`)
	// ofPtxas is a warning of ptxas. It names no architecture, so its repeats can be dropped too.
	ofPtxas = LazyRegexp(`^ptxas.*\bwarning +: `)
	// excerpt continues a diagnostic: a note, an indented source line, or the caret line below the source.
	excerpt = LazyRegexp(`^(?:\s|[~^ ]+\n|\S.*: note: )`)
	// closing is the summary after the diagnostics of one pass.
	closing = LazyRegexp(`^(?:\d+ (?:warning|error)s? |Remark: |compilation terminated)`)
)

// LazyRegexp compiles a regular expression on first use. Every C++ compile starts cudacc, so start-up time matters.
func LazyRegexp(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

func withoutColour(line string) string { return colour().ReplaceAllString(line, "") }

// BeginsDiagnostic reports whether a line is the first of a warning or an error.
func BeginsDiagnostic(line string) bool { return diagnostic().MatchString(withoutColour(line)) }

// HasError reports whether a compiler's messages include an error.
func HasError(messages string) bool {
	for line := range strings.Lines(withoutColour(messages)) {
		if match := diagnostic().FindStringSubmatch(line); match != nil && match[1] == "error" {
			return true
		}
	}
	return false
}

// WithoutRepeats drops repeated diagnostics. A compiler reads a source, and so warns, once for each architecture.
func WithoutRepeats(messages string) string {
	var kept strings.Builder
	seen := map[string]bool{}
	isAnyNew := false
	for _, block := range blocks(messages) {
		key := strings.TrimSpace(withoutColour(block.text))
		isRepeat := block.isDiagnostic && seen[key]
		if block.isClosing {
			isRepeat = seen[key] || !isAnyNew
		}
		if !isRepeat {
			kept.WriteString(block.text)
		}
		seen[key] = true
		if block.isDiagnostic {
			isAnyNew = isAnyNew || !isRepeat
		} else if block.isClosing && !strings.HasPrefix(key, "Remark") {
			isAnyNew = false
		}
	}
	return kept.String()
}

// block is a diagnostic with its source lines and notes, a closing line, or what a program such as ptxas printed.
type block struct {
	text                    string
	isDiagnostic, isClosing bool
}

func blocks(messages string) []block {
	all := []block{{}}
	chain, previous := "", ""
	for line := range strings.Lines(messages) {
		text := withoutColour(line)
		// Old releases of clang do not indent the source line after a diagnostic or a note.
		isSourceLine := strings.Contains(previous, ": note: ") || diagnostic().MatchString(previous)
		isAfterBlank := previous == "\n" // nvcc ends a diagnostic with a blank line.
		previous = text
		switch {
		case includeChain().MatchString(text):
			chain += line
			continue
		case diagnostic().MatchString(text) || ofPtxas().MatchString(text):
			all = append(all, block{isDiagnostic: true})
		case closing().MatchString(text):
			all = append(all, block{isClosing: true})
		case strings.Contains(text, ": note: ") && isAfterBlank:
			all = append(all, block{})
		case strings.HasPrefix(text, "ptxas") || !excerpt().MatchString(text) && !isSourceLine:
			all = append(all, block{})
		}
		all[len(all)-1].text += chain + line
		chain = ""
	}
	all[len(all)-1].text += chain
	return all
}
