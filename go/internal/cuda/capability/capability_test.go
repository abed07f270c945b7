package capability

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/fixture"
)

func normal(text string) string {
	request, problem := Parse(text, "the list")
	if problem != nil {
		return string(problem.Name)
	}
	return strings.Join(Names(request.Expand(InRelease(version.V{11, 8}), []Arch{{Number: 86}})), " ")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"6.1":                      "compute_61",
		"3.5,7.0":                  "sm_35 compute_70",
		"10.0,8.0":                 "sm_80 compute_100",
		"8.0,8.0":                  "compute_80",
		"sm_35,7.0,8.0":            "sm_35 compute_70 compute_80",
		"compute_90,sm_80,sm_80":   "compute_90 sm_80",
		"8.0 8.6+PTX":              "sm_80 compute_86",
		`"6.0", 'SM_100F';; 9.0a `: "compute_60 sm_100f compute_90a",
		"75-real;86-virtual":       "sm_75 compute_86",
		"[\"sm_80\",\r\n\"sm90\"]": "sm_80 sm_90",
		"NATIVE,sm_86,sm_70":       "sm_86 sm_70",
		"all-major":                "sm_35 sm_50 sm_60 sm_70 sm_80 compute_90",
		" , ":                      "",
		"7.0foo":                   "bad-capability",
		"8,6":                      "bad-capability",
		"8.10":                     "bad-capability",
		"sm_90b":                   "bad-capability",
	} {
		got := normal(text)
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestSeparatorsQuotesAndCaseDoNotMatter(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		const syntax = `(sm_|compute_)[1-9][0-9]{1,2}[af]?|[1-9][0-9]?\.[0-9](\+ptx)?|all`
		items := rapid.SliceOf(rapid.StringMatching(syntax)).Draw(t, "items")
		var messy strings.Builder
		for _, item := range items {
			if rapid.Bool().Draw(t, "upper") {
				item = strings.ToUpper(item)
			}
			quote := rapid.SampledFrom([]string{"", `"`, "'"}).Draw(t, "quote")
			messy.WriteString(quote + item + quote + rapid.StringMatching("[,; \t\r\n]{1,3}").Draw(t, "separator"))
		}
		clean := normal(strings.Join(items, ","))
		if normal(messy.String()) != clean || clean == "bad-capability" {
			t.Fatalf("%q gives %q, want %q", messy.String(), normal(messy.String()), clean)
		}
	})
}

func TestRunsOn(t *testing.T) {
	for text, want := range map[string]bool{
		"sm_90":       false,
		"compute_90":  true,
		"compute_90a": false,
		"sm_100":      true,
		"sm_100a":     false,
		"sm_100f":     true,
		"compute_120": false,
	} {
		var c Capability
		if err := c.UnmarshalText([]byte(text)); err != nil || c.RunsOn(Arch{Number: 103}) != want {
			t.Errorf("%s on sm_103: want %v (%v)", text, want, err)
		}
	}
}

func TestARenamedArchitectureIsExplained(t *testing.T) {
	support := Support{CUDA: version.V{13, 0}, Archs: InRelease(version.V{13, 0})}
	problems := support.Check([]Capability{{Arch: Arch{Number: 101}}, {Arch: Arch{Number: 90}}}, "x")
	if len(problems) != 1 || !strings.Contains(problems[0].Fix, "sm_110") {
		t.Error(problems)
	}
}

func TestSm107BeginsWithCuda134(t *testing.T) {
	sm107 := Arch{Number: 107}
	if slices.Contains(InRelease(version.V{13, 3}), sm107) || !slices.Contains(InRelease(version.V{13, 4}), sm107) {
		t.Error(InRelease(version.V{13, 3}), InRelease(version.V{13, 4}))
	}
}

func FuzzParse(f *testing.F) {
	f.Add("sm_35,7.0 8.6+PTX;'9.0a'")
	f.Fuzz(func(t *testing.T, text string) {
		request, problem := Parse(text, "x")
		again, _ := Parse(strings.Join(Names(request.Listed), ","), "x")
		if problem == nil && !slices.Equal(again.Listed, request.Listed) {
			t.Errorf("%q: the normal form %v reads as %v", text, request.Listed, again.Listed)
		}
	})
}
