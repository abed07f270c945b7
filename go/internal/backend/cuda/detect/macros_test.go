package detect

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/fixture"
)

func TestTheFirstDefinitionCountsHoweverItIsSpaced(t *testing.T) {
	fixture.Property(t, func(t *rapid.T) {
		blank := func(pattern string) string { return rapid.StringMatching(pattern).Draw(t, "blank") }
		want := version.V{rapid.IntRange(1, 99).Draw(t, "major"), rapid.IntRange(0, 99).Draw(t, "minor")}
		end := rapid.SampledFrom([]string{"\n", "\r\n", " // X_MINOR 7\n", "/* note */\r"}).Draw(t, "line end")
		starts := []string{"", "\ufeff", "// #define X_MAJOR 1\n", "#define X_MAJOR_OLD 1\n#if X_MAJOR > 3\n"}
		text := rapid.SampledFrom(starts).Draw(t, "start")
		for i, name := range []string{"X_MAJOR", "X_MINOR"} {
			text += blank("[ \t]*") + "#" + blank("[ \t]*") + "define" + blank("[ \t]+")
			text += name + blank("[ \t]+") + fmt.Sprint(want[i]) + end
		}
		got := macroVersion(text+"#define X_MAJOR 100\n", []string{"X_MAJOR", "X_MINOR", "X_PATCH"})
		if !slices.Equal(got, want) {
			t.Fatalf("%q gives %v", text, got)
		}
	})
}

func TestMacrosThatNameEachOtherHaveNoVersion(t *testing.T) {
	got := macroVersion("#define A B\n#define B A\n", []string{"A"})
	if got != nil {
		t.Error(got)
	}
}

func TestNvccVersion(t *testing.T) {
	got := parseNvccVersion("Cuda compilation tools, release 12.9, V12.9.86\r\nBuild cuda_12.9.r12.9/compiler.1_0")
	if got.String() != "12.9.86" {
		t.Error(got)
	}
}

func FuzzVersions(f *testing.F) {
	f.Add("# define CUDA_VERSION 12090\nrelease 12.9, V12.9.86")
	f.Fuzz(func(t *testing.T, text string) {
		cuda := macroVersion(text, []string{"CUDA_VERSION"})
		if cuda != nil && (len(cuda) != 2 || cuda[0] < 0) {
			t.Errorf("%q gives %v", text, cuda)
		}
		nvcc := parseNvccVersion(text)
		if len(nvcc) == 1 {
			t.Errorf("%q gives %v", text, nvcc)
		}
	})
}
