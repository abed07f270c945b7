package compilers

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"cuda_configure/go/internal/base/version"
)

const hostConfig = `
#if (__GRCO_CLANG_COMPILER__ == 1) && ((__clang_major__ < 16) || (__clang_major__ > 18))
#error another clang
#endif
#if __GNUC__ > 4
#define NOT_A_LIMIT
#endif
# if __GNUC__ > 14

# error too new
#endif
#if (__clang_major__ >= 20) || (__clang_major__ < 3) || ((__clang_major__ == 3) && (__clang_minor__ < 3))
#error too new
#endif
#if _MSC_VER < 1910 || _MSC_VER >= 1950
#error too new
#elif _MSC_VER >= 1910 && _MSC_VER < 1920
#pragma message("deprecated")
#endif
`

func TestOnlyConditionsOfErrorDirectivesAreLimits(t *testing.T) {
	want := map[Kind]Range{KindGCC: {0, 14}, KindClang: {3, 19}, KindMSVC: {1910, 1949}}
	diff := cmp.Diff(want, ParseHostLimits(hostConfig, "").Compilers)
	if diff != "" {
		t.Error(diff)
	}
}

func TestThePTXVersionSuitsBothClangAndTheToolkit(t *testing.T) {
	clang := []int{50, 65, 78, 83, 85, 87, 88, 90}
	for cuda, want := range map[string]int{
		"8.0": 50, "10.2": 65, "11.8": 78, "12.4": 83, "12.6": 85, "12.9": 88, "13.2": 90, "15.0": 90,
	} {
		got := commonPTX(clang, version.OrUnknown(cuda))
		if got != want {
			t.Errorf("CUDA %s gets ptx%d, want %d", cuda, got, want)
		}
	}
}

func FuzzLimits(f *testing.F) {
	f.Add(hostConfig)
	f.Fuzz(func(t *testing.T, header string) {
		_, unknown := ParseHostLimits(header, "").Compilers[""]
		if unknown {
			t.Error("a limit has no compiler")
		}
	})
}
