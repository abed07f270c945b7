package starlark

import (
	"testing"

	"github.com/bazelbuild/buildtools/build"
	"pgregory.net/rapid"

	"cuda_configure/go/internal/fixture"
)

func TestAnyStringParsesBackToItself(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		text := rapid.OneOf(rapid.String(), rapid.StringMatching(`["'\\\n)#%{} a]*`)).Draw(t, "text")
		file, err := build.ParseBzl("x.bzl", []byte(Value(text)))
		if err != nil || len(file.Stmt) != 1 || file.Stmt[0].(*build.StringExpr).Value != text {
			t.Fatalf("%q became %s (%v)", text, Value(text), err)
		}
	})
}

func TestRulesKeepListOrderAndOmitEmptyAttributes(t *testing.T) {
	hdrs := Files{Labels: []string{"a.h"}, Globs: []string{"d/**"}}
	rule := Rule("r", "n", Attr{"deps", []string{":b", ":a"}}, Attr{"empty", ""}, Attr{"hdrs", hdrs})
	got := Rules(rule)
	const want = `r(
    name = "n",
    deps = [
        ":b",
        ":a",
    ],
    hdrs = ["a.h"] + glob(
        ["d/**"],
        allow_empty = True,
    ),
)
`
	if got != want {
		t.Error(got)
	}
}
