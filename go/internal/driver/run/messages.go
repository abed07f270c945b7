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
	// includeChain comes before the diagnostic or the note that it is about.
	includeChain = LazyRegexp(`^(?:In file included| +) from .*[:,]\n`)
	// ofPtxas names no architecture, so its repeats say nothing new either.
	ofPtxas = LazyRegexp(`^ptxas.*\bwarning +: `)
	// excerpt is a note, or source text that is indented, or the mark below some that is not.
	excerpt = LazyRegexp(`^(?:\s|[~^ ]+\n|\S.*: note: )`)
	// closing follows the diagnostics of one pass.
	closing = LazyRegexp(`^(?:\d+ (?:warning|error)s? |Remark: |compilation terminated)`)
)

// LazyRegexp compiles a regular expression on first use. Every C++ compile starts cudacc, so start-up time matters.
func LazyRegexp(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(text) })
}

func plain(line string) string { return colour().ReplaceAllString(line, "") }

// BeginsDiagnostic reports whether a line is the first of a warning or an error.
func BeginsDiagnostic(line string) bool { return diagnostic().MatchString(plain(line)) }

// HasError reports whether one of some diagnostics is an error.
func HasError(messages string) bool {
	for line := range strings.Lines(plain(messages)) {
		if match := diagnostic().FindStringSubmatch(line); match != nil && match[1] == "error" {
			return true
		}
	}
	return false
}

// WithoutRepeats keeps the first of equal diagnostics. A compiler reads a source once for each architecture.
func WithoutRepeats(messages string) string {
	var kept strings.Builder
	seen := map[string]bool{}
	isAnyNew := false
	for _, block := range blocks(messages) {
		key := strings.TrimSpace(plain(block.text))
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
		text := plain(line)
		// Old releases of clang do not indent the source line after a diagnostic or a note.
		isSourceLine := strings.Contains(previous, ": note: ") || diagnostic().MatchString(previous)
		isAfterBlank := previous == "\n" // nvcc ends a diagnostic so, and what follows is the host compiler's.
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
