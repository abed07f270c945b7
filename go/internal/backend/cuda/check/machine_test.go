package check

import (
	"testing"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/version"
	"cuda_configure/go/internal/cuda/capability"
	"cuda_configure/go/internal/cuda/gpu"
	"cuda_configure/go/internal/fixture"
)

func TestAGPUNeedsItsOwnCodeOrPTXThatItsDriverCompiles(t *testing.T) {
	for _, c := range []struct {
		builtFor   string
		newestCuda version.V
		want       []diag.Name
	}{
		{"sm_80", version.V{12, 4}, nil},
		{"sm_90", version.V{12, 9}, []diag.Name{diag.GPUNotCovered}},
		{"compute_75", version.V{12, 4}, []diag.Name{diag.PTXTooNew}},
		{"compute_75,sm_86", version.V{12, 4}, nil},
		{"compute_75", version.V{12, 9}, nil},
		{"compute_75", nil, nil},
	} {
		device := gpu.GPU{Name: "A10", Arch: capability.Arch{Number: 86}}
		machine := gpu.Machine{Driver: "550.54", NewestCuda: c.newestCuda, GPUs: []gpu.GPU{device}}
		request, _ := capability.Parse(c.builtFor, "")
		var got []diag.Name
		for _, problem := range DriverAndGPUs(machine, version.V{12, 9, 1}, request.Listed) {
			got = append(got, problem.Name)
		}
		fixture.Equal(t, c.builtFor+" under "+c.newestCuda.String(), got, c.want)
	}
}
