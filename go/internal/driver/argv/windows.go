// This file parses the command line of cl.exe, and reads and writes its response files.

package argv

import (
	"slices"
	"strings"
	"unicode"

	"cuda_configure/go/internal/cuda/nvcchelp"
)

// WindowsWords reads a response file by the rules of Microsoft's C runtime. It also takes a
// backslash before a blank outside quotes as an escape, which is how Bazel 6 and earlier write one.
func WindowsWords(text string) []string {
	var words []string
	var word strings.Builder
	text = strings.TrimPrefix(text, "\ufeff")
	inWord, quoted := false, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i += writeBackslashes(&word, text[i:], quoted) - 1
			inWord = true
		case c == '"':
			quoted = !quoted
			inWord = true
		case !quoted && strings.IndexByte(" \t\r\n", c) >= 0:
			if inWord {
				words = append(words, word.String())
				word.Reset()
			}
			inWord = false
		default:
			word.WriteByte(c)
			inWord = true
		}
	}
	if inWord {
		words = append(words, word.String())
	}
	return words
}

// writeBackslashes adds what the backslashes at the start of text stand for, and returns how many bytes it read.
func writeBackslashes(word *strings.Builder, text string, quoted bool) int {
	count := len(text) - len(strings.TrimLeft(text, `\`))
	next := text[count:min(count+1, len(text))]
	odd := count%2 == 1
	escapes := next == `"` || next == " " && !quoted && odd
	if !escapes {
		word.WriteString(text[:count])
		return count
	}
	word.WriteString(text[:count/2])
	if !odd {
		return count
	}
	word.WriteString(next)
	return count + 1
}

// windowsResponse is the inverse of WindowsWords.
func windowsResponse(args []string) string {
	var text strings.Builder
	for _, arg := range args {
		text.WriteByte('"')
		backslashes := 0
		for _, c := range []byte(arg) {
			if c == '"' {
				text.WriteString(strings.Repeat(`\`, backslashes+1))
			}
			backslashes++
			if c != '\\' {
				backslashes = 0
			}
			text.WriteByte(c)
		}
		text.WriteString(strings.Repeat(`\`, backslashes) + "\"\r\n")
	}
	return text.String()
}

// ClResponse returns a response file for cl.exe. Text that is not ASCII gets a byte order mark, without which cl.exe
// would assume the system's code page.
func ClResponse(args []string) string {
	text := windowsResponse(args)
	if strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
		return "\ufeff" + text
	}
	return text
}

// gccNamesOfCl has gcc's names for the options of cl.exe whose values cudacc reads.
var gccNamesOfCl = []struct{ cl, gcc string }{
	{"-Fo", "-o"}, {"-FI", "-include"}, {"-D", "-D"}, {"-U", "-U"}, {"-I", "-I"}, {"-external:I", "-isystem"},
}

// SplitCl parses a command line of cl.exe. The options in gccNamesOfCl get gcc's names.
func SplitCl(words ...string) []Option { return splitBy(firstForCudaccOrCl, words) }

func firstForCudaccOrCl(words []string) Option {
	option := first(words)
	if option.IsForCudacc() {
		return option
	}
	return firstOfCl(words)
}

// splitClForKernels is SplitCl for a CUDA source. A short name that nvcc shares with gcc has cl.exe's meaning.
func splitClForKernels(toolkitOptions []nvcchelp.Option, words []string) []Option {
	return splitIntoSeveral(words, func(words []string) ([]Option, int) {
		name, _, _ := strings.Cut(words[0], "=")
		read, count := kernelGrammar{toolkitOptions: toolkitOptions}.first(words)
		isForNvcc := strings.HasPrefix(name, "--") || slices.ContainsFunc(read, Option.IsForCudacc) || name == "-std"
		if isForNvcc || name == "-nvcc_options" {
			return read, count
		}
		option := firstOfCl(words)
		return []Option{option}, len(option.Words)
	})
}

func firstOfCl(words []string) Option {
	word := words[0]
	if !HasAnyPrefix(word, "/", "-") {
		return Option{Value: withSlashes(word), Words: words[:1]}
	}
	option := Option{Name: "-" + strings.TrimLeft(word, "/-"), Words: words[:1]}
	for _, name := range gccNamesOfCl {
		value, ok := strings.CutPrefix(option.Name, name.cl)
		if !ok {
			continue
		}
		option.Name, option.Value = name.gcc, value
		if value == "" && len(words) > 1 {
			option.Value, option.Words = words[1], words[:2]
		}
		break
	}
	if option.Is("-o", "-include") {
		option.Value = withSlashes(option.Value)
	}
	return option
}

func withSlashes(file string) string { return strings.ReplaceAll(file, `\`, "/") }
