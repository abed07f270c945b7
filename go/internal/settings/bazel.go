package settings

import (
	"maps"
	"slices"
	"strings"
)

// The variables of Bazel's autoconfigured C++ toolchain, which our C++ toolchain obeys too.
const (
	CxxOptions   = "BAZEL_CXXOPTS"
	COptions     = "BAZEL_CONLYOPTS"
	LinkOptions  = "BAZEL_LINKOPTS"
	LinkLibs     = "BAZEL_LINKLIBS"
	LLVMCoverage = "BAZEL_USE_LLVM_NATIVE_COVERAGE"
)

// BazelTools maps each tool of that toolchain to the variable that names it.
var BazelTools = map[string]string{
	"ar":            "AR",
	"gcov":          "GCOV",
	"llvm-cov":      "BAZEL_LLVM_COV",
	"llvm-profdata": "BAZEL_LLVM_PROFDATA",
}

// BazelFlagLists are the variables that hold flags.
var BazelFlagLists = []string{CxxOptions, COptions, LinkOptions, LinkLibs}

// OfBazelToolchain lists all the variables above.
var OfBazelToolchain = slices.Concat(BazelFlagLists, slices.Sorted(maps.Values(BazelTools)), []string{LLVMCoverage})

// FlagList reads one of BazelFlagLists as Bazel does: colons separate flags, and % keeps the next character as it is.
// A variable that is empty is still set, and holds no flags.
func (s *Settings) FlagList(name string) (flags []string, isSet bool) {
	text, isSet := s.input.Variables[s.host.OS.FoldCase(name)]
	flags = []string{}
	var flag strings.Builder
	for i := 0; i <= len(text); i++ {
		switch {
		case i == len(text) || text[i] == ':':
			if flag.Len() > 0 {
				flags = append(flags, flag.String())
			}
			flag.Reset()
		case text[i] == '%' && i+1 < len(text):
			i++
			flag.WriteByte(text[i])
		default:
			flag.WriteByte(text[i])
		}
	}
	return flags, isSet
}
