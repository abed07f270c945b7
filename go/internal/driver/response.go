package driver

import (
	"errors"
	"os"
	"strings"
)

// expand replaces each @file with the arguments in it. As in gcc, a word that names no file stays.
func expand(args []string, words func(string) []string, depth int) ([]string, error) {
	const deepest = 16
	if depth > deepest {
		return nil, errors.New("response files name each other in a loop")
	}
	expanded := make([]string, 0, len(args))
	for _, arg := range args {
		if name, ok := strings.CutPrefix(arg, "@"); ok {
			if text, err := os.ReadFile(name); err == nil {
				inner, err := expand(words(string(text)), words, depth+1)
				if err != nil {
					return nil, err
				}
				expanded = append(expanded, inner...)
				continue
			}
		}
		expanded = append(expanded, arg)
	}
	return expanded, nil
}

// gccWords reads a response file by gcc's rules, in which a backslash escapes even inside single quotes.
func gccWords(text string) []string { return splitWords(text, " \t\r\n\f\v") }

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

// gccResponse is the inverse of gccWords.
func gccResponse(args []string) string {
	var text strings.Builder
	for _, arg := range args {
		text.WriteString(`"` + gccEscaper.Replace(arg) + "\"\n")
	}
	return text.String()
}

func totalLength(args []string) (length int) {
	for _, arg := range args {
		length += len(arg) + 1
	}
	return length
}
