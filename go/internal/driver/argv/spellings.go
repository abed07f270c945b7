// This file reduces gcc's alternative spellings, such as --define-macro for -D, to the usual ones.

package argv

import (
	"slices"
	"strings"
)

// longOptions maps gcc's long options to their usual spelling, with "{}" for the value. Options that cudacc never looks
// at map to "". They are listed because gcc accepts an abbreviation only if it matches one option.
var longOptions = map[string]string{
	"--all-warnings": "-Wall", "--extra-warnings": "-Wextra", "--no-warnings": "-w",
	"--pedantic": "-pedantic", "--pedantic-errors": "-pedantic-errors",

	"--ansi": "-std=c++98", "--language": "-x {}", "--optimize": "-O", "--debug": "-g", "--profile": "-p",
	"--assemble": "-S", "--compile": "-c", "--preprocess": "-E", "--output": "-o {}",
	"--coverage": "--coverage", "--save-temps": "-save-temps", "--verbose": "-v", "--shared": "-shared",

	"--define-macro": "-D {}", "--undefine-macro": "-U {}", "--assert": "-A {}",
	"--include": "-include {}", "--imacros": "-imacros {}",
	"--include-directory": "-I {}", "--include-directory-after": "-idirafter {}", "--include-prefix": "-iprefix {}",
	"--include-with-prefix": "-iwithprefix {}", "--include-with-prefix-after": "-iwithprefix {}",
	"--include-with-prefix-before": "-iwithprefixbefore {}", "--no-standard-includes": "-nostdinc",
	"--sysroot": "--sysroot={}", "--prefix": "-B {}", "--specs": "-specs={}",
	"--no-canonical-prefixes": "-no-canonical-prefixes",

	"--dependencies": "-M", "--user-dependencies": "-MM",
	"--write-dependencies": "-MD", "--write-user-dependencies": "-MMD",
	"--library-directory": "-L {}", "--for-linker": "-Xlinker {}", "--for-assembler": "-Xassembler {}",
	"--entry": "-e {}", "--force-link": "-u {}",

	"--comments": "", "--comments-in-macros": "", "--include-barrier": "", "--no-integrated-cpp": "",
	"--no-line-commands": "", "--no-standard-libraries": "", "--no-sysroot-suffix": "", "--output-pch": "",
	"--param": "", "--pie": "", "--pipe": "", "--print-sysroot": "", "--static": "", "--symbolic": "", "--version": "",
}

// joinedValues are long prefixes that gcc replaces with short ones, as in --warn-all for -Wall.
var joinedValues = []struct{ long, usual string }{
	{"--debug=", "-g"}, {"--optimize=", "-O"}, {"--std=", "-std="},
	{"--machine-", "-m"}, {"--machine=", "-m"}, {"--warn-", "-W"},
}

// separateValues is joinedValues for a value in the next word.
var separateValues = map[string]string{"--std": "-std=", "--machine": "-m"}

// knownFOptions are the starts of the -f options that cudacc acts on. gcc reads any unknown --name as -fname. cudacc
// does so only for these, because clang has options of its own that start with "--".
var knownFOptions = strings.Fields(`signed- unsigned- short- pack-struct char8_t single-precision-constant
	exec-charset= wide-exec-charset= input-charset= template- random-seed= lto whole-program sanitize= openmp
	test-coverage profile- syntax-only`)

// synonyms maps short options to a more usual one with the same meaning.
var synonyms = map[string]string{
	"-ansi":                   "-std=c++98",
	"-fno-signed-char":        "-funsigned-char",
	"-fno-unsigned-char":      "-fsigned-char",
	"-fno-signed-bitfields":   "-funsigned-bitfields",
	"-fno-unsigned-bitfields": "-fsigned-bitfields",
}

// usualSpelling returns gcc's usual spelling of the leading option, and how many words the option took. It returns nil
// if the option is spelt that way already.
func usualSpelling(words []string) (usual []string, count int) {
	word := words[0]
	if synonym, ok := synonyms[word]; ok {
		return []string{synonym}, 1
	}
	name, isLong := strings.CutPrefix(word, "--")
	if !isLong {
		return nil, 0
	}
	for _, prefix := range joinedValues {
		if value, ok := strings.CutPrefix(word, prefix.long); ok {
			return []string{prefix.usual + value}, 1
		}
	}
	if prefix, ok := separateValues[word]; ok && len(words) > 1 {
		return []string{prefix + words[1]}, 2
	}
	if usual, count := fromLongOption(words); usual != nil {
		return usual, count
	}
	if !HasAnyPrefix(strings.TrimPrefix(name, "no-"), knownFOptions...) {
		return nil, 0
	}
	if synonym, ok := synonyms["-f"+name]; ok {
		return []string{synonym}, 1
	}
	return []string{"-f" + name}, 1
}

func fromLongOption(words []string) (usual []string, count int) {
	name, _, hasValue := strings.Cut(words[0], "=")
	if !hasValue {
		name = unabbreviated(name)
	}
	pattern := longOptions[name]
	takesValue := strings.Contains(pattern, "{}")
	option := withValue(words, takesValue)
	if takesValue != (hasValue || len(option.Words) == 2) {
		return nil, 0 // Left as it is, for the compiler to report.
	}
	return fillIn(pattern, option.Value), len(option.Words)
}

// unabbreviated returns the only long option that begins with a word, or else the word.
func unabbreviated(word string) string {
	var fitting []string
	for name := range longOptions {
		if strings.HasPrefix(name, word) {
			fitting = append(fitting, name)
		}
	}
	if len(fitting) == 1 {
		return fitting[0]
	}
	return word
}

// fillIn returns the words of a pattern, with a value in place of "{}".
func fillIn(pattern, value string) (words []string) {
	for word := range strings.FieldsSeq(pattern) {
		words = append(words, strings.Replace(word, "{}", value, 1))
	}
	return words
}

// InUsualSpelling rewrites each option in the spelling that gcc, clang and nvcc all read. Messages keep the user's.
func InUsualSpelling(options []Option) []Option {
	respelt := slices.Clone(options)
	for i, option := range options {
		if option.usual != nil {
			respelt[i].Words, respelt[i].written = option.usual, option.String()
		}
	}
	return respelt
}
