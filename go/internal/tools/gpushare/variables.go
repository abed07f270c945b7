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
	// memoryVariable tells a test how many mebibytes it has on each GPU, if that is known.
	memoryVariable = "CUDA_TEST_GPU_MEMORY_MB"
	// inheritedVariable is set within a share, so that a nested launcher does not wait for its own parent's share.
	inheritedVariable = "CUDACC_HAS_GPU_SHARE"

	// contextBytes is the memory that a JAX process uses outside its pool, for the CUDA context and libraries' kernels.
	contextBytes = 1 << 30
	// jaxDefault is the fraction of a GPU that JAX preallocates by default.
	jaxDefault = 0.75
)

// IsInherited reports whether this process already runs within a share.
func IsInherited() bool { return os.Getenv(inheritedVariable) != "" }

// Variables returns the NAME=value pairs that keep a program within the share. It logs each user's value that it
// replaces.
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

// forJAX returns the variable that limits JAX's memory pool.
func (s *Share) forJAX(log io.Writer) string {
	if s.need.bytes > 0 && slices.ContainsFunc(s.devices, func(device gpu.GPU) bool { return device.Bytes == 0 }) {
		return "XLA_PYTHON_CLIENT_PREALLOCATE=false" // JAX's limit can only be a fraction of the GPU.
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

// jaxPoolParts returns how many of a share's parts JAX may use for arrays.
func jaxPoolParts(device gpu.GPU, parts int64) int64 {
	if device.Bytes == 0 {
		return int64(jaxDefault * float64(parts))
	}
	return max(parts-contextBytes*wholeGPU/device.Bytes, parts/2, 1)
}

// limitVariable returns NAME=value with the user's value, if that is above zero and within the limit, or else with
// fallback.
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
