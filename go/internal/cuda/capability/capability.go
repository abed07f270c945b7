// Package capability parses compute capabilities, and knows which GPU architectures each CUDA release supports.
package capability

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// Arch is a GPU architecture: 90 with the suffix "a" is sm_90a.
type Arch struct {
	Number int
	Suffix string
}

// Digits returns the name without its prefix, such as "90a".
func (a Arch) Digits() string { return strconv.Itoa(a.Number) + a.Suffix }

// Dotted returns the form that NVIDIA's tables use, such as "9.0".
func (a Arch) Dotted() string { return fmt.Sprintf("%d.%d", a.Number/10, a.Number%10) }

func (a Arch) String() string { return "sm_" + a.Digits() }

// Compare orders architectures from old to new.
func Compare(a, b Arch) int {
	return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Suffix, b.Suffix))
}

// MarshalText writes "sm_90a".
func (a Arch) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads any spelling of one architecture.
func (a *Arch) UnmarshalText(text []byte) error {
	var c Capability
	err := c.UnmarshalText(text)
	*a = c.Arch
	return err
}

// Capability asks for an architecture's machine code and, with PTX, for its PTX too.
type Capability struct {
	Arch
	PTX bool
}

func (c Capability) String() string {
	if c.PTX {
		return "compute_" + c.Digits()
	}
	return c.Arch.String()
}

// MarshalText writes "sm_80" or "compute_80".
func (c Capability) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads any spelling of one capability.
func (c *Capability) UnmarshalText(text []byte) error {
	item, ok := parseItem(string(text))
	if !ok {
		return fmt.Errorf("%q is not a compute capability", text)
	}
	*c = item.Capability
	return nil
}

// Names returns the canonical spelling of each capability.
func Names[T fmt.Stringer](list []T) []string {
	names := make([]string, len(list))
	for i, item := range list {
		names[i] = item.String()
	}
	return names
}

// Merge returns one capability for each architecture, from old to new.
func Merge(list []Capability) []Capability {
	var merged []Capability
	for _, c := range list {
		i := slices.IndexFunc(merged, func(old Capability) bool { return old.Arch == c.Arch })
		if i >= 0 {
			merged[i].PTX = merged[i].PTX || c.PTX
		} else {
			merged = append(merged, c)
		}
	}
	slices.SortFunc(merged, func(a, b Capability) int { return Compare(a.Arch, b.Arch) })
	return merged
}

// RunsOn reports whether a GPU can run code built for this capability.
func (c Capability) RunsOn(gpu Arch) bool {
	sameFamily := c.Number/10 == gpu.Number/10
	switch {
	case c.Suffix == "a":
		return c.Number == gpu.Number
	case c.PTX && c.Suffix == "":
		return c.Number <= gpu.Number
	}
	return sameFamily && c.Number <= gpu.Number
}

var mention = regexp.MustCompile(`\b(?:sm|compute)_([1-9][0-9]{1,2})([af]?)\b`)

// Mentioned returns the architectures that a compiler's help text names, from old to new.
func Mentioned(text string) []Arch {
	var archs []Arch
	for _, match := range mention.FindAllStringSubmatch(text, -1) {
		number, _ := strconv.Atoi(match[1])
		archs = append(archs, Arch{number, match[2]})
	}
	slices.SortFunc(archs, Compare)
	return slices.Compact(archs)
}
