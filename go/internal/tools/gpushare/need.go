package gpushare

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/cuda/gpu"
)

// wholeGPU is the size of any GPU in parts, the unit in which shares are counted.
const wholeGPU = 1_000_000

// Need is what one test asks for: a number of GPUs, and memory on each, either in bytes or in parts.
type Need struct {
	GPUs         int
	bytes, parts int64
}

// amount must accept the same texts as cuda/private/util/gpu_memory.bzl.
var amount = regexp.MustCompile(`^([0-9]+(?:\.[0-9]+)?) *(%|[kmgt]i?b?)$`)

// ParseNeed reads an amount of memory such as "30GB", "512 MiB" or "40%". An empty amount means whole GPUs.
func ParseNeed(gpus int, memory string) (Need, error) {
	match := amount.FindStringSubmatch(strings.ToLower(cmp.Or(strings.Trim(memory, " \t\r\"'"), "100%")))
	need := Need{GPUs: gpus}
	if match != nil {
		need.setMemory(match[1], match[2])
	}
	if need.bytes <= 0 && need.parts <= 0 || need.parts > wholeGPU {
		return need, diag.New(diag.BadSetting, "The GPU memory %q is not a valid amount.", memory).
			WithFix("Write an amount such as 30GB, 512MiB or 40%%.")
	}
	if gpus < 1 {
		return need, diag.New(diag.BadSetting, "The number of GPUs is %d.", gpus).WithFix("Ask for one or more.")
	}
	return need, nil
}

func (n *Need) setMemory(digits, unit string) {
	number, _ := strconv.ParseFloat(digits, 64)
	if unit == "%" {
		n.parts = int64(number * wholeGPU / 100)
		return
	}
	base := 1000.0
	if strings.Contains(unit, "i") {
		base = 1024
	}
	for range strings.IndexByte("kmgt", unit[0]) + 1 {
		number *= base
	}
	n.bytes = int64(number)
}

// partsOf returns the parts of a device that the test needs, which exceed wholeGPU if the device is too small. A need
// in bytes takes all of a device whose size is unknown.
func (n Need) partsOf(device gpu.GPU) int64 {
	switch {
	case n.bytes == 0:
		return n.parts
	case device.Bytes == 0:
		return wholeGPU
	}
	return int64(float64(n.bytes) / float64(device.Bytes) * wholeGPU)
}

// mebibytesOn returns the test's memory on a device, or 0 if that is unknown.
func (n Need) mebibytesOn(device gpu.GPU) int64 {
	if n.bytes > 0 {
		return max(n.bytes>>20, 1)
	}
	return device.Bytes * n.parts / wholeGPU >> 20
}

// candidates returns the devices that are large enough. It fails if there are too few, since waiting would never end.
func (n Need) candidates(visible []gpu.GPU) ([]gpu.GPU, error) {
	large := slices.DeleteFunc(slices.Clone(visible), func(device gpu.GPU) bool { return n.partsOf(device) > wholeGPU })
	if len(large) >= n.GPUs {
		return large, nil
	}
	problem := diag.New(diag.GPUsLacking, "The test sees too few GPUs: it needs %d, and sees %d.", n.GPUs, len(visible))
	if len(visible) >= n.GPUs {
		problem = diag.New(diag.GPUsLacking, "Too few GPUs have the %d MiB that the test needs.", n.bytes>>20)
	}
	for _, device := range visible {
		problem.Because("It sees " + device.String() + ".")
	}
	fix := "Ask for less, or run it on a machine that has enough."
	if list, isLimited := os.LookupEnv(gpu.VisibleDevices); isLimited {
		fix = fmt.Sprintf("Change %s, which is %q, or ask for less.", gpu.VisibleDevices, list)
	} else if len(visible) == 0 {
		fix = "Run it on a machine that has a GPU. " + gpu.PathHint
	}
	if len(visible) < n.GPUs {
		fix += fmt.Sprintf(" To skip each cuda_test that needs more, pass --repo_env=CUDA_TEST_GPUS=%d.", len(visible))
	}
	return nil, problem.WithFix("%s", fix)
}

// choose returns the least used devices that have room, in their original order, or nil if too few have room. used maps
// a device's ID to its reserved parts.
func (n Need) choose(candidates []gpu.GPU, used map[string]int64) []gpu.GPU {
	isFull := func(device gpu.GPU) bool { return used[device.ID]+n.partsOf(device) > wholeGPU }
	free := slices.DeleteFunc(slices.Clone(candidates), isFull)
	if len(free) < n.GPUs {
		return nil
	}
	slices.SortStableFunc(free, func(a, b gpu.GPU) int { return cmp.Compare(used[a.ID], used[b.ID]) })
	isLeftOut := func(device gpu.GPU) bool { return !slices.Contains(free[:n.GPUs], device) }
	return slices.DeleteFunc(slices.Clone(candidates), isLeftOut)
}
