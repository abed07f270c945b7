package argv

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"cuda_configure/go/internal/fixture"
)

func TestAnyArgumentsSurviveAResponseFile(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		args := rapid.SliceOf(rapid.OneOf(rapid.String(), rapid.StringMatching(`["'\\ a\n]*`))).Draw(t, "args")
		got := GccWords(GccResponse(args))
		if !slices.Equal(got, args) {
			t.Fatalf("%q became %q", args, got)
		}
	})
}

func TestAnyArgumentsSurviveAWindowsResponseFile(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		args := rapid.SliceOf(rapid.StringMatching(`["'\\ aé]*`)).Draw(t, "args")
		got := WindowsWords(ClResponse(args))
		if !slices.Equal(got, args) {
			t.Fatalf("%q became %q", args, got)
		}
	})
	got := WindowsWords("/DA=\\\"b\\ c\\\"\nC:\\dir\\x")
	fixture.Equal(t, "the words in Bazel 4's quoting", got, []string{`/DA="b c"`, `C:\dir\x`})
}
