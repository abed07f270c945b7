package gpushare

import (
	"fmt"
	"testing"

	"cuda_configure/go/internal/fixture"
)

var threeGPUs = []Device{{"GPU-aa", "H100", 80 << 30}, {"GPU-bb", "H100", 80 << 30}, {"GPU-cc", "H100", 80 << 30}}

func TestMemoryIsReadAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]int64{
		"30GB": 28610, " 30 gb": 28610, "30G": 28610, "'1.5GiB'": 1536, "512Mi": 512, "40 %": 32768, "": 81920,
	} {
		need, err := ParseNeed(1, text)
		fixture.Equal(t, "the error of "+text, err, nil)
		fixture.Equal(t, "the mebibytes of "+text, need.mebibytesOn(threeGPUs[0]), want)
	}
	for _, text := range []string{"30", "0GB", "101%", "-1GB", "1,5GB", "lots"} {
		_, err := ParseNeed(1, text)
		fixture.Contains(t, "the error of "+text, fmt.Sprint(err), "error[bad-setting]", text)
	}
}

func TestVisibleDevicesAreReadAsCudaReadsThem(t *testing.T) {
	a, b, c := threeGPUs[0], threeGPUs[1], threeGPUs[2]
	for list, want := range map[string][]Device{
		"2,0": {c, a}, " 1, 2 ": {b, c}, "0,-1,1": {a}, "0,7,1": {a}, "GPU-B": {b}, "1,1": {b}, "": nil, "none": nil,
	} {
		got, err := choose(threeGPUs, list, false)
		fixture.Equal(t, "the error of "+list, err, nil)
		fixture.Equal(t, "the GPUs of "+list, got, want)
	}
	instances, _ := choose(threeGPUs, "MIG-x,MIG-y,MIG-x", false)
	fixture.Equal(t, "the MIG instances", instances, []Device{{"MIG-x", migName, 0}, {"MIG-y", migName, 0}})
	mixed := []Device{{"GPU-dd", "T4", 16 << 30}, a}
	_, err := choose(mixed, "0", false)
	fixture.Contains(t, "a number among different models", fmt.Sprint(err), "CUDA_DEVICE_ORDER=PCI_BUS_ID")
	got, _ := choose(mixed, "1", true)
	fixture.Equal(t, "a number in the bus's order", got, []Device{a})
}
