package ptxas

import (
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestErrorsAreMadeReadableAndOtherLinesStay(t *testing.T) {
	const others = "ptxas info    : Compiling entry function '_Z1kPi' for 'sm_80'\nk.cu(1): error: _Z1kPi 0x10 bytes\n"
	for given, want := range map[string]string{
		"ptxas error   : '_Z3BigILi9EEvv' (0x13880 bytes, 0xc000 max)": "ptxas error   : 'void Big<9>()' " +
			"(80000 bytes, 49152 max)",
		"ptxas warning : for entry _Z1kPi is":             "ptxas warning : for entry k(int*) is",
		"ptxas k.ptx, line 2; error   : Call to '_Z1fi'":  "ptxas k.ptx, line 2; error   : Call to 'f(int)'",
		"ptxas error   : '__nv_static_9__ab_k_cu__Z1kPi'": "ptxas error   : 'k(int*)'",
		"ptxas fatal   : 'plain' and '_Znothing'":         "ptxas fatal   : 'plain' and '_Znothing'",
		"nvlink error   : Entry function '_Z1kPi' uses":   "nvlink error   : Entry function 'k(int*)' uses",
		others: others,
	} {
		fixture.Equal(t, "the message", Readable(given), want)
	}
}
