// This file parses the command line of gcc and clang.

package argv

import (
	"slices"
	"strings"
)

// joinable flags take their value in the same word or in the next.
var joinable = strings.Fields(`-isystem -iquote -idirafter -isysroot -iprefix -imacros -include
	-MF -MT -MQ -I -D -U -L -l -B -F -x -o`)

// separate flags take their value in the next word, or after "=".
var separate = strings.Fields(`-Xlinker -Xassembler -Xpreprocessor -Xclang -Xanalyzer -mllvm -mmlir -meabi
	-mthread-model --param -target --sysroot --config -specs --specs -wrapper -z -u -e -T -A -b
	-framework -weak_framework -install_name -rpath -undefined -exported_symbols_list -dsym-dir
	-darwin-target-variant -darwin-target-variant-triple
	-include-pch -iwithprefix -iwithprefixbefore -iwithsysroot -iframework -iframeworkwithsysroot -isystem-after
	-imultilib -imultiarch -iapinotes-modules -cxx-isystem -stdlib++-isystem -resource-dir -gcc-toolchain
	-ivfsoverlay -vfsoverlay -working-directory -ccc-install-dir -ccc-gcc-name
	-MJ -dependency-file -dependency-dot -module-dependency-dir -gen-cdb-fragment-path -aux-info
	-dumpbase -dumpbase-ext -dumpdir -serialize-diagnostics --serialize-diagnostics --analyzer-output
	-fdebug-compilation-dir -fmodules-user-build-path -ftrapv-handler
	-Xarch_host -Xarch_device -nvcc_options -Xcuda-fatbinary -Xcuda-ptxas --cuda-gpu-arch --offload-arch
	--cuda-include-ptx --no-cuda-include-ptx --no-cuda-gpu-arch`)

// forwarders are prefixes of flags that pass the next word to another tool. The rest of the flag names a target.
var forwarders = strings.Fields("-Xarch_ -Xopenmp-target -Xoffload-linker -Xsycl-target-")

// SeparateValues splits a word such as "-isystem DIR" in two. rules_ml_toolchain passes such words, and relies on its
// own wrapper scripts to split them.
func SeparateValues(words []string) []string {
	var separated []string
	for _, word := range words {
		name, value, _ := strings.Cut(word, " ")
		if value != "" && slices.Contains(joinable, name) {
			separated = append(separated, name, value)
		} else {
			separated = append(separated, word)
		}
	}
	return separated
}

// SplitGcc is Split for words that are known to be gcc's or clang's.
func SplitGcc(words ...string) []Option { return splitBy(firstOfGcc, words) }

// firstOfGcc reads the first option of gcc's words. Name is the usual spelling, and Words are as written.
func firstOfGcc(words []string) Option {
	usual, count := usualSpelling(words)
	if usual == nil {
		return firstInUsualSpelling(words)
	}
	option := firstInUsualSpelling(usual)
	option.Words, option.usual = words[:count], usual
	return option
}

func firstInUsualSpelling(words []string) Option {
	word := words[0]
	name, _, _ := strings.Cut(word, "=")
	joined := slices.IndexFunc(joinable, func(flag string) bool { return strings.HasPrefix(word, flag) })
	switch {
	case !strings.HasPrefix(word, "-") || word == "-":
		return Option{Value: word, Words: words[:1]}
	case slices.Contains(separate, name):
		return withValue(words, true)
	case strings.HasPrefix(word, CudaccPrefix):
		return withValue(words, false)
	case HasAnyPrefix(word, forwarders...) && len(words) > 1:
		return Option{Name: word, Value: words[1], Words: words[:2]}
	case joined < 0:
		return Option{Name: word, Words: words[:1]}
	case word == joinable[joined]:
		return withValue(words, true)
	}
	return Option{Name: joinable[joined], Value: word[len(joinable[joined]):], Words: words[:1]}
}
