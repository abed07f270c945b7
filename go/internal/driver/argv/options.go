// Package argv is the grammar of compilers' command lines: which words are flags, which take a value, and whom each
// is for. No other package lists flags.
package argv

import (
	"slices"
	"strings"
)

// OwnPrefix starts the flags that our C++ toolchain and TensorFlow's macros address to cudacc itself.
const OwnPrefix = "--cudacc-"

// Option is a flag with its value, or an input file.
type Option struct {
	// Name is empty for an input.
	Name, Value string
	// Words are how it was written.
	Words []string
}

func (o Option) String() string { return strings.Join(o.Words, " ") }

// Is reports whether the option has one of some names.
func (o Option) Is(names ...string) bool { return slices.Contains(names, o.Name) }

// Begins reports whether the option's name starts with one of some prefixes.
func (o Option) Begins(prefixes ...string) bool { return HasAnyPrefix(o.Name, prefixes...) }

// IsInput reports whether the option names a file to compile or link.
func (o Option) IsInput() bool { return o.Name == "" }

// joinable flags take their value in the same word or in the next.
var joinable = strings.Fields(`-isystem -iquote -idirafter -isysroot -iprefix -imacros -include
	-MF -MT -MQ -I -D -U -L -l -B -x -o`)

// separate flags take their value in the next word, or after "=".
var separate = strings.Fields(`-Xlinker -Xassembler -Xpreprocessor -Xclang -mllvm --param -target --sysroot -z -u -T
	-framework -install_name -include-pch -iwithprefix -iwithprefixbefore -iframework -isystem-after -cxx-isystem
	-stdlib++-isystem -resource-dir -gcc-toolchain -ivfsoverlay -MJ --serialize-diagnostics -fdebug-compilation-dir
	-Xarch_host -Xarch_device -nvcc_options -Xcuda-fatbinary -Xcuda-ptxas --cuda-gpu-arch --offload-arch
	--cuda-include-ptx --no-cuda-include-ptx --no-cuda-gpu-arch`)

// notJoined flags only begin like joinable ones.
var notJoined = strings.Fields("-object -opt-info -optf -objtemp")

// Split groups a gcc-style command line into options.
func Split(words ...string) []Option {
	var options []Option
	for len(words) > 0 {
		option := first(words)
		options = append(options, option)
		words = words[len(option.Words):]
	}
	return options
}

func first(words []string) Option {
	word := words[0]
	option := Option{Name: word, Words: words[:1]}
	name, value, hasValue := strings.Cut(word, "=")
	ofNvcc := LookUpNvcc(name)
	wantsNext := false
	switch {
	case !strings.HasPrefix(word, "-") || word == "-":
		option.Name, option.Value = "", word
	case ofNvcc != nil || slices.Contains(separate, name) || strings.HasPrefix(word, OwnPrefix):
		option.Name, option.Value = name, value
		wantsNext = !hasValue && (slices.Contains(separate, name) || ofNvcc != nil && ofNvcc.takesValue)
	case !slices.Contains(notJoined, name):
		i := slices.IndexFunc(joinable, func(flag string) bool { return strings.HasPrefix(word, flag) })
		if i >= 0 {
			option.Name, option.Value = joinable[i], word[len(joinable[i]):]
			wantsNext = option.Value == ""
		}
	}
	if wantsNext && len(words) > 1 {
		option.Value, option.Words = words[1], words[:2]
	}
	return option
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
