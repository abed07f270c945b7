package gpushare

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"cuda_configure/go/internal/cuda/gpu"
)

const (
	// memoryVariable tells a test the mebibytes that it has on each GPU, if they are known.
	memoryVariable = "CUDA_TEST_GPU_MEMORY_MB"
	// inheritedVariable keeps a launcher below a test from waiting for that test's own share.
	inheritedVariable = "CUDACC_HAS_GPU_SHARE"

	// contextBytes is room for what a JAX process holds beside its pool: the CUDA context, and libraries' kernels.
	contextBytes = 1 << 30
	// jaxDefault is the fraction of a GPU that JAX takes by itself.
	jaxDefault = 0.75
)

// IsInherited reports whether this process already runs within a share.
func IsInherited() bool { return os.Getenv(inheritedVariable) != "" }

// Variables returns those that keep a program to the share, as NAME=value. It logs each of the user's that it replaces.
func (s *Share) Variables(log io.Writer) []string {
	var ids []string
	mebibytes := s.need.mebibytesOn(s.devices[0])
	for _, device := range s.devices {
		ids = append(ids, device.ID)
		mebibytes = min(mebibytes, s.need.mebibytesOn(device))
	}
	variables := []string{gpu.VisibleDevices + "=" + strings.Join(ids, ","), inheritedVariable + "=1"}
	if mebibytes > 0 {
		variables = append(variables, fmt.Sprint(memoryVariable, "=", mebibytes))
	}
	if s.need.parts == wholeGPU {
		return variables
	}

	// TensorFlow and JAX would otherwise take most of the GPU as they start.
	if mebibytes > 0 {
		limit := float64(mebibytes)
		variables = append(variables, limitVariable(log, "TF_PER_DEVICE_MEMORY_LIMIT_MB", limit, limit))
	}
	return append(variables, s.forJAX(log))
}

func (s *Share) forJAX(log io.Writer) string {
	if s.need.bytes > 0 && slices.ContainsFunc(s.devices, func(device gpu.GPU) bool { return device.Bytes == 0 }) {
		return "XLA_PYTHON_CLIENT_PREALLOCATE=false" // JAX takes only a fraction as its limit.
	}
	pool, share := int64(jaxDefault*wholeGPU), int64(wholeGPU)
	for _, device := range s.devices {
		parts := s.need.partsOf(device)
		pool, share = min(pool, jaxPoolParts(device, parts)), min(share, parts)
	}

	// JAX refuses to start if both of the variable's names are set. Every release reads the longer one.
	name := "XLA_CLIENT_MEM_FRACTION"
	if os.Getenv(name) == "" {
		name = "XLA_PYTHON_CLIENT_MEM_FRACTION"
	}
	return limitVariable(log, name, float64(pool)/wholeGPU, float64(share)/wholeGPU)
}

// jaxPoolParts returns how many of a share's parts JAX may take for arrays.
func jaxPoolParts(device gpu.GPU, parts int64) int64 {
	if device.Bytes == 0 {
		return int64(jaxDefault * float64(parts))
	}
	return max(parts-contextBytes*wholeGPU/device.Bytes, parts/2, 1)
}

// limitVariable keeps the user's value of a variable if it is a number above zero and up to a limit.
func limitVariable(log io.Writer, name string, fallback, limit float64) string {
	given, value := os.Getenv(name), strconv.FormatFloat(fallback, 'f', -1, 64)
	if number, err := strconv.ParseFloat(strings.TrimSpace(given), 64); err == nil && number > 0 && number <= limit {
		return name + "=" + given
	}
	if given != "" {
		fmt.Fprintf(log, "cudacc: note: %s=%s does not keep the test within its GPU share, so it runs with %s.\n",
			name, given, value)
	}
	return name + "=" + value
}
