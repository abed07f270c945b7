// Package version compares dotted release numbers.
package version

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// V is a release number such as 12.9.86. An empty V is unknown: Matches is always true of it, and AtLeast always false.
type V []int

var syntax = regexp.MustCompile(`^[vV]?([0-9]{1,9}(?:\.[0-9]{1,9}){0,4})$`)

// Parse reads "12", "12.9" or "v12.9.1".
func Parse(text string) (V, error) {
	match := syntax.FindStringSubmatch(text)
	if match == nil {
		return nil, fmt.Errorf("%q is not a version such as 12, 12.9 or 12.9.1", text)
	}
	var v V
	for part := range strings.SplitSeq(match[1], ".") {
		number, _ := strconv.Atoi(part)
		v = append(v, number)
	}
	return v, nil
}

// OrUnknown is Parse, but returns the unknown version in place of an error.
func OrUnknown(text string) V {
	v, _ := Parse(text)
	return v
}

// Compare orders two versions on the parts that both have.
func Compare(a, b V) int {
	shared := min(len(a), len(b))
	return slices.Compare(a[:shared], b[:shared])
}

// Matches reports whether the two agree on the parts that both have.
func (v V) Matches(other V) bool { return Compare(v, other) == 0 }

// AtLeast reports whether v is the given release or a later one, on the parts that both have. An unknown version
// is not.
func (v V) AtLeast(parts ...int) bool { return len(v) > 0 && Compare(v, parts) >= 0 }

// Part returns the part at an index, or 0 where v is shorter.
func (v V) Part(index int) int {
	if index >= len(v) {
		return 0
	}
	return v[index]
}

// Major returns the first part.
func (v V) Major() int { return v.Part(0) }

// First returns at most n leading parts.
func (v V) First(n int) V { return v[:min(n, len(v))] }

func (v V) String() string {
	parts := make([]string, len(v))
	for i, number := range v {
		parts[i] = strconv.Itoa(number)
	}
	return strings.Join(parts, ".")
}

// MarshalText writes the dotted form.
func (v V) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads the dotted form; empty text is the unknown version.
func (v *V) UnmarshalText(text []byte) (err error) {
	*v = nil
	if len(text) > 0 {
		*v, err = Parse(string(text))
	}
	return err
}
