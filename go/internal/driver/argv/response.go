// This file expands response files (@FILE), and reads and writes them in gcc's syntax.

package argv

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"cuda_configure/go/internal/cuda/nvcchelp"
)

// Dialect is how one family of compilers reads its command line.
type Dialect struct {
	// Words splits the text of a response file into words.
	Words func(text string) []string
	// Split groups words into options.
	Split func(words ...string) []Option
}

// DialectOf returns cl.exe's dialect, or that of gcc and clang.
func DialectOf(msvc bool) Dialect {
	if msvc {
		return Dialect{WindowsWords, SplitCl}
	}
	return Dialect{GccWords, Split}
}

// KernelDialectOf is DialectOf for a CUDA source, whose flags may include any option of the toolkit's nvcc.
func KernelDialectOf(msvc bool, toolkitOptions []nvcchelp.Option) Dialect {
	if msvc {
		return Dialect{WindowsWords, func(words ...string) []Option { return splitClForKernels(toolkitOptions, words) }}
	}
	return Dialect{GccWords, func(words ...string) []Option { return splitForKernels(toolkitOptions, words...) }}
}

// Expand replaces each @file with the words in that file, and also returns the files read. As in gcc, an @word that
// names no file is kept.
func (d Dialect) Expand(words []string) (expanded, files []string, err error) {
	return d.expand(words, 0)
}

func (d Dialect) expand(words []string, depth int) (expanded, files []string, err error) {
	const deepest = 16
	if depth > deepest {
		return nil, nil, errors.New("response files name each other in a loop")
	}
	if words, err = asResponseFiles(words); err != nil {
		return nil, nil, err
	}
	expanded = make([]string, 0, len(words))
	for len(words) > 0 {
		inPlace, read, count, err := d.expandFirst(words, depth)
		if err != nil {
			return nil, nil, err
		}
		expanded, files, words = append(expanded, inPlace...), append(files, read...), words[count:]
	}
	return expanded, files, nil
}

// expandFirst expands the leading argument. count is how many words the result replaces.
func (d Dialect) expandFirst(words []string, depth int) (expanded, files []string, count int, err error) {
	if text, isFile := readResponse(words[0]); isFile {
		expanded, files, err = d.expand(d.Words(text), depth+1)
		return expanded, append(files, words[0][1:]), 1, err
	}
	if expanded, files, count, err = d.expandInList(words, depth); count > 0 || err != nil {
		return expanded, files, count, err
	}
	return words[:1], nil, 1, nil
}

// asResponseFiles rewrites nvcc's --options-file=FILE as @FILE.
func asResponseFiles(words []string) ([]string, error) {
	rewritten := make([]string, 0, len(words))
	for len(words) > 0 {
		name, _, _ := strings.Cut(words[0], "=")
		if name != "--options-file" && name != "-optf" {
			rewritten = append(rewritten, words[0])
			words = words[1:]
			continue
		}
		option := withValue(words, true)
		for file := range strings.SplitSeq(option.Value, ",") {
			if _, err := os.Stat(file); err != nil {
				return nil, fmt.Errorf("%s: %w; list the file in additional_compiler_inputs", option, err)
			}
			rewritten = append(rewritten, "@"+file)
		}
		words = words[len(option.Words):]
	}
	return rewritten, nil
}

func readResponse(word string) (string, bool) {
	name, ok := strings.CutPrefix(word, "@")
	if !ok {
		return "", false
	}
	text, err := os.ReadFile(name)
	return string(text), err == nil
}

// GccWords reads a response file by gcc's rules, in which a backslash escapes even inside single quotes.
func GccWords(text string) []string { return splitWords(text, " \t\r\n\f\v") }

func splitWords(text, separators string) []string {
	var words []string
	var word []byte
	var quote byte
	inWord := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text):
			i++
			word, inWord = append(word, text[i]), true
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote == 0 && strings.IndexByte(separators, c) >= 0:
			if inWord {
				words, word, inWord = append(words, string(word)), nil, false
			}
		default:
			word, inWord = append(word, c), true
		}
	}
	if inWord {
		words = append(words, string(word))
	}
	return words
}

var gccEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// GccResponse is the inverse of GccWords.
func GccResponse(args []string) string {
	var text strings.Builder
	for _, arg := range args {
		text.WriteString(`"` + gccEscaper.Replace(arg) + "\"\n")
	}
	return text.String()
}

// TotalLength returns the length of a command line.
func TotalLength(args []string) (length int) {
	for _, arg := range args {
		length += len(arg) + 1
	}
	return length
}
