package argv

import (
	"slices"
	"strings"
)

// UnwrapForwarded takes the options that say what a source means out of -Wp, -Xpreprocessor and -Xclang. They come where gcc
// puts them: macros and headers after all others, and the language before.
func UnwrapForwarded(options []Option) []Option {
	var words []string
	var others []Option
	for _, option := range options {
		if list, ok := strings.CutPrefix(option.Name, "-Wp,"); ok {
			words = append(words, strings.Split(list, ",")...)
		} else if option.Is("-Xpreprocessor") {
			words = append(words, option.Value)
		} else if inner := SplitGcc(option.Value)[0]; option.Is("-Xclang") && inner.mustAgree() {
			others = append(others, inner)
		} else {
			others = append(others, option)
		}
	}
	var before, after []Option
	var left []string
	for _, option := range SplitGcc(words...) {
		switch {
		case option.Is("-D", "-U") || option.NamesPathToRead():
			after = append(after, option)
		case option.mustAgree():
			before = append(before, option)
		default:
			left = append(left, option.Words...)
		}
	}
	return slices.Concat(before, others, after, forPreprocessor(left))
}

func forPreprocessor(words []string) []Option {
	hasComma := func(word string) bool { return strings.Contains(word, ",") }
	if len(words) > 0 && !slices.ContainsFunc(words, hasComma) {
		return SplitGcc("-Wp," + strings.Join(words, ",")) // clang knows -MD only in this form.
	}
	var options []Option
	for _, word := range words {
		options = append(options, SplitGcc("-Xpreprocessor", word)...)
	}
	return options
}

var listEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `'`, `\'`, ",", `\,`, " ", `\ `, "\t", "\\\t")

// expandInList expands the response files in a list that the first words hand to the host compiler or its
// preprocessor. It returns how many words that list took, or 0 if they begin with none that names such a file.
func (d Dialect) expandInList(words []string, depth int) (expanded, files []string, count int, err error) {
	var items []string
	var wrap func(item string) []string
	if list, ok := strings.CutPrefix(words[0], "-Wp,"); ok {
		items, count = strings.Split(list, ","), 1
		wrap = func(item string) []string { return []string{"-Xpreprocessor", item} }
	} else if name, _, _ := strings.Cut(words[0], "="); name == "-Xcompiler" || name == "--compiler-options" {
		option := withValue(words, true)
		items, count = SplitNvccList(option.Value), len(option.Words)
		wrap = func(item string) []string { return []string{"-Xcompiler=" + listEscaper.Replace(item)} }
	} else {
		return nil, nil, 0, nil
	}
	items, files, err = d.expand(items, depth+1)
	if err != nil || len(files) == 0 {
		return nil, nil, 0, err
	}
	for _, item := range items {
		expanded = append(expanded, wrap(item)...)
	}
	return expanded, files, count, nil
}
