// This file finds what a compiler's command line passes to the linker.

package argv

import (
	"slices"
	"strings"
)

// linkerNames maps synonyms of the linker's input options to their usual names. The keys have one leading dash, since
// the linker treats one and two alike.
var linkerNames = map[string]string{
	"-library": "-l", "-library-path": "-L",
	"-static": "-Bstatic", "-dn": "-Bstatic", "-non_shared": "-Bstatic",
	"-dy": "-Bdynamic", "-call_shared": "-Bdynamic",
}

// linkerSeparate are the linker's options whose value may be the next word, which is then not an input.
var linkerSeparate = strings.Fields("-l -L -library -library-path -o -output -R -just-symbols -exclude-libs")

// ForLinker returns the files and options that a compiler's command line hands to the linker, in order.
func ForLinker(options []Option) []Option {
	var words []string
	for _, option := range options {
		list, isList := strings.CutPrefix(option.Name, "-Wl,")
		switch {
		case isList:
			words = append(words, strings.Split(list, ",")...)
		case option.IsInput() || option.Is("-Xlinker"):
			words = append(words, option.Value)
		case option.Is("-l", "-L"):
			words = append(words, option.Name, option.Value)
		}
	}
	words, _, _ = DialectOf(false).Expand(words) // The linker reports a loop of response files itself.
	return splitBy(firstOfLinker, words)
}

func firstOfLinker(words []string) Option {
	word := words[0]
	if !strings.HasPrefix(word, "-") {
		return Option{Value: word, Words: words[:1]}
	}
	name, _, _ := strings.Cut("-"+strings.TrimLeft(word, "-"), "=")
	takesValue := slices.Contains(linkerSeparate, name)
	if !takesValue && HasAnyPrefix(word, "-l", "-L") {
		return Option{Name: word[:2], Value: word[2:], Words: words[:1]}
	}
	option := withValue(words, takesValue)
	option.Name = name
	if usual, ok := linkerNames[name]; ok {
		option.Name = usual
	}
	return option
}
