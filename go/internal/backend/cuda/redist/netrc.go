package redist

import (
	"regexp"
	"strings"
)

// netrcEntry has the values of one machine, by their keywords.
type netrcEntry map[string]string

// anyHost is the name under which parseNetrc has the default entry.
const anyHost = ""

var (
	lineEnd = regexp.MustCompile(`\r\n?|\n`)
	// A word may be quoted, as curl allows.
	netrcWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s|$)|\S+`)
)

// parseNetrc returns the entries by their hosts. It agrees with Bazel's parse_netrc on every file that Bazel reads,
// and passes over the words at which Bazel stops: they are in some other tool's entry, and may be a password.
func parseNetrc(text string) map[string]netrcEntry {
	entries, entry := map[string]netrcEntry{}, netrcEntry{}
	keyword, inMacro := "", false
	for _, line := range lineEnd.Split(strings.TrimPrefix(text, "\ufeff"), -1) {
		if inMacro || strings.HasPrefix(line, "#") {
			inMacro = inMacro && strings.TrimSpace(line) != ""
			continue
		}
		for _, word := range netrcWord.FindAllString(line, -1) {
			word = withoutQuotesAroundBlanks(strings.TrimSpace(word))
			if keyword == "" && strings.HasPrefix(word, "#") {
				break
			}
			previous := keyword
			keyword = ""
			switch {
			case previous == "machine":
				entry = netrcEntry{}
				entries[strings.ToLower(word)] = entry
			case previous == "macdef":
				inMacro = true
			case previous != "":
				entry[previous] = word
			case word == "default":
				entry = netrcEntry{}
				entries[anyHost] = entry
			case word == "machine", word == "macdef", word == "login", word == "password", word == "account":
				keyword = word
			}
		}
	}
	return entries
}

var netrcEscape = regexp.MustCompile(`\\(.)`)

// withoutQuotesAroundBlanks leaves other quotes, which Bazel takes for part of a password.
func withoutQuotesAroundBlanks(word string) string {
	if !strings.ContainsAny(word, " \t") {
		return word
	}
	return netrcEscape.ReplaceAllString(word[1:len(word)-1], "$1")
}

// authorization returns the value of that header. It is empty for an entry without a password.
func (e netrcEntry) authorization() string {
	switch {
	case e["password"] == "":
		return ""
	case e["login"] == "":
		return "Bearer " + e["password"]
	}
	return basicAuth(e["login"], e["password"])
}
