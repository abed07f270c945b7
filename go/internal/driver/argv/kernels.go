// This file parses the flags of a CUDA source, which mix nvcc's options with gcc's.

package argv

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/nvcchelp"
)

// kernelGrammar reads the flags of a CUDA source. Where nvcc and gcc have an option of the same name, nvcc's wins.
type kernelGrammar struct {
	// toolkitOptions has the options in the toolkit's `nvcc --help`. If it is empty, only this package's tables apply.
	toolkitOptions []nvcchelp.Option
	// hasSysroot gives "-I=/dir" gcc's meaning: a directory below the sysroot.
	hasSysroot bool
}

// splitForKernels is Split for a CUDA source.
func splitForKernels(toolkitOptions []nvcchelp.Option, words ...string) []Option {
	namesSysroot := func(word string) bool { return strings.HasPrefix(word, "--sysroot") }
	grammar := kernelGrammar{toolkitOptions, slices.ContainsFunc(words, namesSysroot)}
	return splitIntoSeveral(words, grammar.first)
}

// first reads the leading option. It returns the options that this stands for, and how many words it took.
func (g kernelGrammar) first(words []string) ([]Option, int) {
	name, _, _ := strings.Cut(words[0], "=")
	shared := lookUpShared(name)
	if shared != nil && !g.isInGccSpelling(shared, words) {
		option := withValue(words, shared.takesValue())
		return shared.inGccSpelling(option.Value), len(option.Words)
	}
	if name == "-nvcc_options" {
		option := withValue(words, true)
		return g.fromTensorFlow(option), len(option.Words)
	}
	option, ok := g.firstOfNvcc(words)
	if shared != nil || !ok {
		option = firstOfGcc(words)
	}
	return []Option{option}, len(option.Words)
}

// isInGccSpelling reports whether an option that both compilers have must be read by gcc's rules.
func (g kernelGrammar) isInGccSpelling(shared *sharedOption, words []string) bool {
	word := words[0]
	switch {
	case g.hasSysroot && HasAnyPrefix(word, "-I=/", "-isystem=/"):
		return true
	case strings.HasPrefix(word, "--debug="): // nvcc's --debug takes no level.
		return true
	case word == "-O" || word == "--optimize": // gcc accepts these without a level.
		return len(words) == 1 || !isNumber(words[1])
	}
	// Under gcc's rules a comma stays in the value, while nvcc would split there.
	return word == shared.short && (slices.Contains(joinable, word) || slices.Contains(separate, word))
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (g kernelGrammar) firstOfNvcc(words []string) (Option, bool) {
	if count, ok := strings.CutPrefix(words[0], "-t"); ok && isNumber(count) {
		return Option{Name: "--threads", Value: count, Words: words[:1], isNvccOnly: true}, true
	}
	name, _, _ := strings.Cut(words[0], "=")
	syntax, ok := g.lookUp(name)
	option := withValue(words, syntax.TakesValue)
	if !ok || isAppleArch(option) || option.Is("-Werror") && !g.isNvccWerrorValue(option.Value) {
		return Option{}, false
	}
	option.Name, option.isNvccOnly = syntax.Long, true
	return option, true
}

func (g kernelGrammar) lookUp(name string) (nvcchelp.Option, bool) {
	if known := lookUpNvcc(name); known != nil {
		return nvcchelp.Option{Long: known.long, TakesValue: known.takesValue}, true
	}
	if syntax, ok := nvcchelp.Find(g.toolkitOptions, name); ok {
		return syntax, true
	}
	_, isRefused := refusalOf(name)
	return nvcchelp.Option{Long: name}, isRefused
}

// isNvccWerrorValue reports whether a value of -Werror is nvcc's. gcc's -Werror has no value, or names a gcc warning.
func (g kernelGrammar) isNvccWerrorValue(value string) bool {
	syntax, _ := nvcchelp.Find(g.toolkitOptions, "--Werror")
	kind, _, _ := strings.Cut(value, ",")
	_, isTranslated := werrorFlags[kind]
	return isTranslated || slices.Contains(syntax.Allowed, kind)
}

// fromTensorFlow translates TensorFlow's -nvcc_options=NAME into the option that it names.
func (g kernelGrammar) fromTensorFlow(option Option) []Option {
	long, value := g.readNvccOptionsValue(option.Value)
	shared := lookUpShared(long)
	if shared != nil {
		return shared.inGccSpelling(value)
	}
	return []Option{{Name: long, Value: value, Words: option.Words, isNvccOnly: true}}
}

// readNvccOptionsValue reads the value of -nvcc_options: an option of nvcc without its dashes.
func (g kernelGrammar) readNvccOptionsValue(text string) (long, value string) {
	name, value, _ := strings.Cut(strings.TrimLeft(text, "-"), "=")
	if name == "relaxed-constexpr" {
		name = "expt-relaxed-constexpr"
	}
	if shared := lookUpShared("-" + name); shared != nil {
		return shared.long, value
	}
	if syntax, ok := g.lookUp("-" + name); ok {
		return syntax.Long, value
	}
	return "--" + name, value
}
