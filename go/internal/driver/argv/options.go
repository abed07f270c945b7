// Package argv parses the command lines of gcc, clang, nvcc and cl.exe. It knows which words are flags, which flags
// take a value, and which compiler each flag is for. Other packages ask it, and keep no lists of flags.
package argv

import (
	"cmp"
	"slices"
	"strings"
)

// CudaccPrefix starts the flags that the generated C++ toolchain and the rules address to cudacc itself.
const CudaccPrefix = "--cudacc-"

// Option is a flag with its value, or an input file.
type Option struct {
	// Name is empty for an input.
	Name, Value string
	// Words are the arguments as written. For an option that nvcc and gcc share, they are gcc's spelling.
	Words []string
	// ForHost is set if the user addressed the option to the host compiler alone, as with -Xcompiler.
	ForHost bool
	// isNvccOnly is set for an option that only nvcc has. Name is then nvcc's long name.
	isNvccOnly bool
	// usual is gcc's usual spelling, if that differs from Words. written keeps the user's spelling for messages, once
	// InUsualSpelling has replaced Words.
	usual   []string
	written string
}

func (o Option) String() string { return cmp.Or(o.written, strings.Join(o.Words, " ")) }

// Is reports whether the option has one of the given names.
func (o Option) Is(names ...string) bool { return slices.Contains(names, o.Name) }

// Named returns a predicate that accepts the options with one of the given names.
func Named(names ...string) func(Option) bool {
	return func(option Option) bool { return option.Is(names...) }
}

// Begins reports whether the option's name starts with one of the prefixes.
func (o Option) Begins(prefixes ...string) bool { return HasAnyPrefix(o.Name, prefixes...) }

// IsInput reports whether the option names a file to compile or link.
func (o Option) IsInput() bool { return o.Name == "" }

// Split parses the command line of a plain compile or a link. It also recognises nvcc's common options, since --copt
// gives those to every source.
func Split(words ...string) []Option { return splitBy(first, words) }

// splitBy parses words by calling readFirst on what is left, until nothing is.
func splitBy(readFirst func(words []string) Option, words []string) []Option {
	return splitIntoSeveral(words, func(words []string) ([]Option, int) {
		option := readFirst(words)
		return []Option{option}, len(option.Words)
	})
}

// splitIntoSeveral is splitBy for a reader that may turn one flag into several options, or none.
func splitIntoSeveral(words []string, readFirst func(words []string) (read []Option, count int)) []Option {
	var options []Option
	for len(words) > 0 {
		read, count := readFirst(words)
		options = append(options, read...)
		words = words[count:]
	}
	return options
}

func first(words []string) Option {
	name, _, _ := strings.Cut(words[0], "=")
	known := lookUpNvcc(name)
	if known != nil && (name == known.long || !known.gccHasShort) {
		option := withValue(words, known.takesValue)
		if !isAppleArch(option) {
			option.Name, option.isNvccOnly = known.long, true
		}
		return option
	}
	return firstOfGcc(words)
}

// isAppleArch reports whether an -arch is the flag of macOS compilers, and not nvcc's.
func isAppleArch(option Option) bool {
	return option.Is("-arch") && HasAnyPrefix(option.Value, "x86", "i386", "arm", "ppc")
}

// withValue reads a flag and its value. The value follows "=", or else is the next word if takesValue is set.
func withValue(words []string, takesValue bool) Option {
	name, value, hasValue := strings.Cut(words[0], "=")
	if takesValue && !hasValue && len(words) > 1 {
		return Option{Name: name, Value: words[1], Words: words[:2]}
	}
	return Option{Name: name, Value: value, Words: words[:1]}
}

// Flatten is the inverse of Split.
func Flatten(options []Option) []string {
	var words []string
	for _, option := range options {
		words = append(words, option.Words...)
	}
	return words
}

// HasAnyPrefix reports whether text starts with one of the prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasAnySuffix reports whether text ends with one of the suffixes.
func HasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
