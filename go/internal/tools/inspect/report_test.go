package inspect

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

const messages = `a.cu(3): warning: unused
ptxas info    : 0 bytes gmem
ptxas info    : Compiling entry function '_Z5HeavyPf' for 'sm_80'
ptxas info    : Function properties for _Z5HeavyPf
    40 bytes stack frame, 36 bytes spill stores, 32 bytes spill loads
ptxas info    : Used 24 registers, used 1 barriers, 40 bytes cumulative stack size, 128 bytes smem, 360 bytes cmem[0]
ptxas info    : Function properties for _Z6Calledv
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
`

func TestTheRowOfAKernelIsNotOverwrittenByWhatItCalls(t *testing.T) {
	report := &Report{}
	fixture.Equal(t, "the other messages", report.Apply(messages), "a.cu(3): warning: unused\n")
	_, row, _ := strings.Cut(report.Table("a.cu"), "Kernel\n")
	fixture.Equal(t, "the row", strings.Fields(row), strings.Fields("sm_80 24 36 32 40 128 Heavy(float*)"))
}

func TestAKernelsStackIncludesItsCallees(t *testing.T) {
	report := &Report{}
	report.Apply(strings.Replace(messages, "40 bytes cumulative", "48 bytes cumulative", 1))
	_, row, _ := strings.Cut(report.Table("a.cu"), "Kernel\n")
	fixture.Equal(t, "the stack", strings.Fields(row)[4], "48")
}
