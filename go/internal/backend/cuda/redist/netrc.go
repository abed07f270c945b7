package redist

// This file parses .netrc.

import (
	"regexp"
	"strings"
)

// netrcEntry maps the keywords of one machine, such as login and password, to their values.
type netrcEntry map[string]string

// anyHost is the key of the default entry in parseNetrc's result.
const anyHost = ""

var (
	lineEnd = regexp.MustCompile(`\r\n?|\n`)
	// A word may be quoted, as curl allows.
	netrcWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"(?:\s|$)|\S+`)
)

// parseNetrc returns the entries by host. It agrees with Bazel's parse_netrc on every file that Bazel accepts. Words
// that Bazel rejects are ignored and never reported: they belong to another tool's entry, and may be a password.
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

// withoutQuotesAroundBlanks unquotes a word that contains a space. Other quotes stay, as Bazel treats them as part of
// the password.
func withoutQuotesAroundBlanks(word string) string {
	if !strings.ContainsAny(word, " \t") {
		return word
	}
	return netrcEscape.ReplaceAllString(word[1:len(word)-1], "$1")
}

// authorization returns the entry's Authorization header, or "" if it has no password.
func (e netrcEntry) authorization() string {
	switch {
	case e["password"] == "":
		return ""
	case e["login"] == "":
		return "Bearer " + e["password"]
	}
	return basicAuth(e["login"], e["password"])
}
