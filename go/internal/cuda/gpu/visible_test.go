package gpu

import (
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestVisibleDevicesAreReadAsCudaReadsThem(t *testing.T) {
	a, b, c := GPU{ID: "GPU-aa", Name: "H100"}, GPU{ID: "GPU-bb", Name: "H100"}, GPU{ID: "GPU-cc", Name: "H100"}
	t.Setenv("CUDA_DEVICE_ORDER", "")
	for list, want := range map[string][]GPU{
		"2,0": {c, a}, " 1, 2 ": {b, c}, "0,-1,1": {a}, "0,7,1": {a}, "GPU-B": {b}, "1,1": {b}, "": nil, "none": nil,
		"MIG-x,MIG-y,MIG-x": {{ID: "MIG-x", Name: migName}, {ID: "MIG-y", Name: migName}},
	} {
		t.Setenv(VisibleDevices, list)
		got, err := Visible([]GPU{a, b, c})
		fixture.Equal(t, "the error of "+list, err, nil)
		fixture.Equal(t, "the GPUs of "+list, got, want)
	}
	mixed := []GPU{{ID: "GPU-dd", Name: "T4"}, a}
	t.Setenv(VisibleDevices, "1")
	_, err := Visible(mixed)
	fixture.Fails(t, "a number among different models", err, "CUDA_DEVICE_ORDER=PCI_BUS_ID")
	t.Setenv("CUDA_DEVICE_ORDER", "PCI_BUS_ID")
	got, _ := Visible(mixed)
	fixture.Equal(t, "a number in the bus's order", got, []GPU{a})
}
