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
		if got := GccWords(GccResponse(args)); !slices.Equal(got, args) {
			t.Fatalf("%q became %q", args, got)
		}
	})
}

func TestAnyArgumentsSurviveAWindowsResponseFile(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		args := rapid.SliceOf(rapid.StringMatching(`["'\\ aé]*`)).Draw(t, "args")
		if got := WindowsWords(ClResponse(args)); !slices.Equal(got, args) {
			t.Fatalf("%q became %q", args, got)
		}
	})
	if got := WindowsWords("/DA=\\\"b\\ c\\\"\nC:\\dir\\x"); !slices.Equal(got, []string{`/DA="b c"`, `C:\dir\x`}) {
		t.Errorf("Bazel 4's quoting gives %q", got)
	}
}
