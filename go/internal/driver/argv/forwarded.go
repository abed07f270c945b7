// This file looks inside the flags that forward other flags, such as -Wp and -Xcompiler.

package argv

import (
	"slices"
	"strings"
)

// UnwrapForwarded takes macros, include paths and language flags out of -Wp, -Xpreprocessor and -Xclang, so that nvcc
// applies them to device code too. It keeps gcc's precedence: macros and paths go last, and language flags first.
func UnwrapForwarded(options []Option) []Option {
	var words []string
	var others []Option
	for _, option := range options {
		if list, ok := strings.CutPrefix(option.Name, "-Wp,"); ok {
			words = append(words, strings.Split(list, ",")...)
		} else if option.Is("-Xpreprocessor") {
			words = append(words, option.Value)
		} else if inner := SplitGcc(option.Value)[0]; option.Is("-Xclang") && inner.changesDialect() {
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
		case option.changesDialect():
			before = append(before, option)
		default:
			left = append(left, option.Words...)
		}
	}
	return slices.Concat(before, others, after, forPreprocessor(left))
}

// forPreprocessor wraps words again, so that they reach only the preprocessor.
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

// expandInList expands the response files inside a leading -Wp or -Xcompiler list. count is how many words the list
// took. It is 0 if the words do not start with such a list, or if the list names no response file.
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
