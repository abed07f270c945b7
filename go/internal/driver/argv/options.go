// Package argv is the grammar of compilers' command lines: which words are flags, which take a value, and whom each
// is for. No other package lists flags.
package argv

import (
	"cmp"
	"slices"
	"strings"
)

// CudaccPrefix starts the flags that our C++ toolchain and TensorFlow's macros address to cudacc itself.
const CudaccPrefix = "--cudacc-"

// Option is a flag with its value, or an input file.
type Option struct {
	// Name is empty for an input.
	Name, Value string
	// Words are how it was written, or for an option that nvcc and gcc share, how gcc spells it.
	Words []string
	// ForHost is set where the user addressed it to the host compiler, as -Xcompiler does.
	ForHost bool
	// ofNvcc is set for an option that only nvcc has. Name is then its long one.
	ofNvcc bool
	// usual is set if gcc has a more usual spelling than Words, and written once that has replaced them.
	usual   []string
	written string
}

func (o Option) String() string { return cmp.Or(o.written, strings.Join(o.Words, " ")) }

// Is reports whether the option has one of some names.
func (o Option) Is(names ...string) bool { return slices.Contains(names, o.Name) }

// Named returns a predicate that accepts the options with one of the given names.
func Named(names ...string) func(Option) bool {
	return func(option Option) bool { return option.Is(names...) }
}

// Begins reports whether the option's name starts with one of some prefixes.
func (o Option) Begins(prefixes ...string) bool { return HasAnyPrefix(o.Name, prefixes...) }

// IsInput reports whether the option names a file to compile or link.
func (o Option) IsInput() bool { return o.Name == "" }

// Split groups the command line of a plain compile or a link into options. Of nvcc's it knows those that gcc lacks,
// since --copt gives them to every source.
func Split(words ...string) []Option { return splitBy(first, words) }

// splitBy groups words with a function that reads the option that they begin with.
func splitBy(readFirst func(words []string) Option, words []string) []Option {
	return splitIntoSeveral(words, func(words []string) ([]Option, int) {
		option := readFirst(words)
		return []Option{option}, len(option.Words)
	})
}

// splitIntoSeveral is splitBy where the first words may stand for several options, or for none.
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
	if known != nil && (name == known.long || !known.shortIsGccs) {
		option := withValue(words, known.takesValue)
		if !isAppleArch(option) {
			option.Name, option.ofNvcc = known.long, true
		}
		return option
	}
	return firstOfGcc(words)
}

// isAppleArch tells the flag by which macOS names its processor from nvcc's.
func isAppleArch(option Option) bool {
	return option.Is("-arch") && HasAnyPrefix(option.Value, "x86", "i386", "arm", "ppc")
}

// withValue reads a flag whose value follows "=", or else is the next word if it takes one.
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

// HasAnyPrefix reports whether text starts with one of some prefixes.
func HasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// HasAnySuffix reports whether text ends with one of some suffixes.
func HasAnySuffix(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}
