// This file recognises the flags for link-time optimisation (LTO) of host code.

package argv

import (
	"slices"
	"strings"
)

// IsForHostLTO reports whether the option asks for, or tunes, link-time optimisation of host code.
func (o Option) IsForHostLTO() bool {
	return o.Is("-flto", "-ffat-lto-objects", "-fsplit-lto-unit", "-funified-lto") || o.Begins("-flto=", "-flto-")
}

// AsksForHostLTO reports whether the options leave -flto on, so that objects hold bitcode and not machine code.
func AsksForHostLTO(options []Option) bool {
	_, ok := lastUnlessUndone(options, "-flto -flto=", "-fno-lto")
	return ok
}

// NeedsHostLTO returns an option that works only under link-time optimisation of every object, such as -fsanitize=cfi.
func NeedsHostLTO(options []Option) (Option, bool) {
	for _, name := range []string{"whole-program-vtables", "virtual-function-elimination"} {
		if option, ok := lastUnlessUndone(options, "-f"+name, "-fno-"+name); ok {
			return option, true
		}
	}
	var undone []string
	for _, option := range slices.Backward(options) {
		flag, list, _ := strings.Cut(option.Name, "=")
		for check := range strings.SplitSeq(list, ",") {
			undoes := func(name string) bool { return name == "all" || name == "cfi" || name == check }
			if flag == "-fno-sanitize" {
				undone = append(undone, check)
			} else if flag == "-fsanitize" && strings.HasPrefix(check, "cfi") && !slices.ContainsFunc(undone, undoes) {
				return option, true
			}
		}
	}
	return Option{}, false
}
