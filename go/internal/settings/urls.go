package settings

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"strings"

	"cuda_configure/go/internal/base/address"
)

// Withheld replaces a value that may hold a login, in messages and in a repository's settings file.
const Withheld = "(withheld)"

// WithheldPrefix starts the name of the variable in which a repository rule passes such a value, escaped as in a URL.
const WithheldPrefix = "CUDACONF_WITHHELD_"

// Restored returns the input with each withheld value taken from its WithheldPrefix variable.
func (in Input) Restored(environ []string) Input {
	in.Variables, in.Attributes = maps.Clone(in.Variables), maps.Clone(in.Attributes)
	for _, entry := range environ {
		name, escaped, _ := strings.Cut(entry, "=")
		name, isPassed := strings.CutPrefix(name, WithheldPrefix)
		text, err := url.PathUnescape(escaped)
		for _, values := range []map[string]string{in.Variables, in.Attributes} {
			if isPassed && err == nil && values[name] == Withheld {
				values[name] = text
			}
		}
	}
	return in
}

// Quote returns a piece of the value for a message, or a stand-in if any of the value may be a secret.
func (v Value) Quote(piece, standIn string) string {
	if v.Text == Withheld {
		return standIn
	}
	return fmt.Sprintf("%q", piece)
}

var startsAsURL = regexp.MustCompile(`^[A-Za-z]+://`)

// refuseURL rejects a URL with a login in a setting that takes none, so that no later message prints the login.
func refuseURL(text string) error {
	if text == Withheld || startsAsURL.MatchString(text) && address.MayHoldSecret(text) {
		return errors.New("it is a URL, and this setting takes none")
	}
	return nil
}

// parseWithURLs reads a value of the kind URLs or Entries, and leaves no secret in its Text.
func (s *Settings) parseWithURLs(kind Kind, value *Value) (err error) {
	if value.Text == Withheld {
		return nil
	}
	text := address.EscapeLogins(value.Text)
	if address.MayHoldSecret(text) {
		value.Text = Withheld
	}
	if kind == Entries {
		value.Entries = splitEntries(text)
		return nil
	}
	for i, word := range splitURLs(text) {
		mirror, err := s.parseMirror(word)
		if err != nil {
			return fmt.Errorf("%s %w", value.Quote(word, fmt.Sprintf("its entry %d", i+1)), err)
		}
		value.Addresses = append(value.Addresses, mirror)
	}
	if len(value.Addresses) == 0 {
		*value = Value{}
	}
	return nil
}

func splitURLs(text string) []string {
	var urls []string
	for _, entry := range splitAtAny(text, ",;\n") {
		words := []string{entry}
		if strings.Count(entry, "://") > 1 {
			words = strings.Fields(entry)
		}
		for _, word := range words {
			if unquote(word) != "" {
				urls = append(urls, unquote(word))
			}
		}
	}
	return urls
}

// parseMirror reads a URL, or a directory that stands for its file URL.
func (s *Settings) parseMirror(word string) (address.Address, error) {
	switch {
	case strings.Contains(word, "://"):
		return address.Parse(word)
	case s.host.IsDir(s.Absolute(word)):
		return address.Address{URL: s.fileURL(word)}, nil
	}
	return address.Address{}, errors.New("is neither a directory nor an http, https or file URL")
}

func splitEntries(text string) [][]string {
	var entries [][]string
	for _, entry := range splitAtAny(text, ",;\n") {
		var words []string
		for _, word := range strings.Fields(unquote(entry)) {
			words = append(words, unquote(word))
		}
		if len(words) > 0 {
			entries = append(entries, words)
		}
	}
	return entries
}

// FileURL returns the URL of a file that the user named by its path. It is empty if there is no such file.
func (s *Settings) FileURL(path string) string {
	if !s.host.IsFile(s.Absolute(path)) {
		return ""
	}
	return s.fileURL(path)
}

func (s *Settings) fileURL(path string) string {
	return (&url.URL{Scheme: "file", Path: s.Absolute(path)}).String()
}
