package settings

import (
	"slices"
	"testing"

	"cuda_configure/go/internal/base/host"
)

func TestFlagListsAreReadAsBazelReadsThem(t *testing.T) {
	for text, want := range map[string][]string{
		"":                     {},
		"-std=c++20":           {"-std=c++20"},
		"-l%:libstdc++.a:-lm":  {"-l:libstdc++.a", "-lm"},
		`-DA=100%%:-DB="x y":`: {"-DA=100%", `-DB="x y"`},
	} {
		s, _ := ReadSycl(&host.Machine{OS: host.Linux}, Input{Variables: map[string]string{LinkLibs: text}})
		got, isSet := s.FlagList(LinkLibs)
		if !isSet || !slices.Equal(got, want) {
			t.Errorf("%q gave %q and %t, want %q", text, got, isSet, want)
		}
		if _, ok := s.FlagList(CxxOptions); ok {
			t.Errorf("%s counts as set", CxxOptions)
		}
	}
}
