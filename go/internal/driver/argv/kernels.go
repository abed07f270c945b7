package argv

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/cuda/nvcchelp"
)

// kernelGrammar reads the flags of a CUDA source, where a name that both nvcc and gcc have is nvcc's.
type kernelGrammar struct {
	// ofToolkit is empty if nvcc could not be asked. The tables of this package then serve alone.
	ofToolkit []nvcchelp.Option
	// hasSysroot gives "-I=/dir" gcc's meaning: a directory below the sysroot.
	hasSysroot bool
}

// SplitForKernels groups the flags of a CUDA source into options.
func SplitForKernels(ofToolkit []nvcchelp.Option, words ...string) []Option {
	namesSysroot := func(word string) bool { return strings.HasPrefix(word, "--sysroot") }
	grammar := kernelGrammar{ofToolkit, slices.ContainsFunc(words, namesSysroot)}
	return splitIntoSeveral(words, grammar.first)
}

// first returns the options that some words begin with, and how many words those took.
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

func (g kernelGrammar) isInGccSpelling(shared *sharedOption, words []string) bool {
	word := words[0]
	switch {
	case g.hasSysroot && HasAnyPrefix(word, "-I=/", "-isystem=/"):
		return true
	case strings.HasPrefix(word, "--debug="): // nvcc's has no level.
		return true
	case word == "-O" || word == "--optimize": // For gcc it is whole without a level.
		return len(words) == 1 || !isNumber(words[1])
	}
	// gcc's reading keeps the commas in a value.
	return word == shared.short && (slices.Contains(joinable, word) || slices.Contains(separate, word))
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func (g kernelGrammar) firstOfNvcc(words []string) (Option, bool) {
	if count, ok := strings.CutPrefix(words[0], "-t"); ok && isNumber(count) {
		return Option{Name: "--threads", Value: count, Words: words[:1], ofNvcc: true}, true
	}
	name, _, _ := strings.Cut(words[0], "=")
	syntax, ok := g.lookUp(name)
	option := withValue(words, syntax.TakesValue)
	if !ok || isAppleArch(option) || option.Is("-Werror") && !g.namesFatalKinds(option.Value) {
		return Option{}, false
	}
	option.Name, option.ofNvcc = syntax.Long, true
	return option, true
}

func (g kernelGrammar) lookUp(name string) (nvcchelp.Option, bool) {
	if known := lookUpNvcc(name); known != nil {
		return nvcchelp.Option{Long: known.long, TakesValue: known.takesValue}, true
	}
	if syntax, ok := nvcchelp.Find(g.ofToolkit, name); ok {
		return syntax, true
	}
	_, isRefused := refusalOf(name)
	return nvcchelp.Option{Long: name}, isRefused
}

// namesFatalKinds tells nvcc's -Werror from gcc's, which has no value or one of gcc's warnings.
func (g kernelGrammar) namesFatalKinds(value string) bool {
	syntax, _ := nvcchelp.Find(g.ofToolkit, "--Werror")
	kind, _, _ := strings.Cut(value, ",")
	_, isTranslated := fatalKinds[kind]
	return isTranslated || slices.Contains(syntax.Allowed, kind)
}

func (g kernelGrammar) fromTensorFlow(option Option) []Option {
	long, value := g.readTensorFlows(option.Value)
	shared := lookUpShared(long)
	if shared != nil {
		return shared.inGccSpelling(value)
	}
	return []Option{{Name: long, Value: value, Words: option.Words, ofNvcc: true}}
}

// readTensorFlows reads the value of -nvcc_options: an option of nvcc without its dashes.
func (g kernelGrammar) readTensorFlows(text string) (long, value string) {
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
