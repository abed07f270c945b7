package detect

// This file reads version numbers from the #define lines of headers.

import (
	"errors"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/base/version"
)

// versionQuery is a header and the first macro that is read from it.
type versionQuery struct{ header, macro string }

// readVersion returns the version that a header defines, one part in each macro, or nil.
func (f *Finder) readVersion(header string, macros []string) version.V {
	query := versionQuery{header, macros[0]}
	if known, ok := f.versions[query]; ok {
		return known
	}
	read := func() (version.V, error) {
		text, readable := f.host.ReadText(header)
		found := macroVersion(text, macros)
		if found != nil {
			return found, nil
		}
		undefined := errors.New("it does not define " + macros[0])
		if readable && macros[0] == "CUDA_VERSION" {
			f.host.RecordSkipped(header, undefined)
		}
		return nil, undefined
	}
	found, err := host.CachedValue(f.host, macros[0], header, read)
	if err == nil {
		f.host.Watch(header) // A cache hit does not read the header, and so does not watch it.
	}
	f.versions[query] = found
	return found
}

func macroVersion(text string, macros []string) version.V {
	var parts version.V
	for _, macro := range macros {
		number, ok := macroNumber(text, macro)
		if !ok {
			break
		}
		parts = append(parts, number)
	}
	switch {
	case parts == nil:
		return nil
	case macros[0] == "CUDA_VERSION":
		return version.V{parts[0] / 1000, parts[0] % 1000 / 10}
	case macros[0] == "THRUST_VERSION":
		return version.V{parts[0] / 100000, parts[0] / 100 % 1000, parts[0] % 100}
	}
	return parts
}

// macroNumber returns the number that a macro is first defined as, directly or through other macros.
func macroNumber(text, name string) (int, bool) {
	const deepestAlias = 4
	for range deepestAlias {
		name = macroValue(text, name)
		if number, err := strconv.ParseUint(strings.TrimRight(name, "uUlL"), 10, 29); err == nil {
			return int(number), true
		}
	}
	return 0, false
}

// macroValue returns the first word of a macro's first definition, or "". It searches for the name instead of parsing
// each line, since cuda.h has a megabyte of other text.
func macroValue(text, name string) string {
	for from := 0; name != ""; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			break
		}
		start := from + strings.LastIndexAny(text[from:from+at], "\r\n") + 1
		from += at
		length := strings.IndexAny(text[from:], "\r\n")
		if length >= 0 {
			from += length
		} else {
			from = len(text)
		}
		directive, ok := strings.CutPrefix(strings.TrimLeft(text[start:from], " \t\ufeff"), "#")
		words := strings.FieldsFunc(directive, func(r rune) bool { return strings.ContainsRune(" \t()/", r) })
		if ok && len(words) >= 3 && words[0] == "define" && words[1] == name {
			return words[2]
		}
	}
	return ""
}
