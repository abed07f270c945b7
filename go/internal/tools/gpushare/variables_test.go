package gpushare

import (
	"strings"
	"testing"

	"cuda_configure/go/internal/cuda/gpu"
	"cuda_configure/go/internal/fixture"
)

func TestFrameworksAreKeptToTheShare(t *testing.T) {
	const jax, ofTensorFlow = "XLA_PYTHON_CLIENT_MEM_FRACTION=", "TF_PER_DEVICE_MEMORY_LIMIT_MB="
	h100, jetson := threeGPUs[0], gpu.GPU{ID: "0", Name: "Orin"}
	for _, c := range []struct {
		device                    gpu.GPU
		memory, given, has, lacks string
		isReplaced                bool
	}{
		{device: h100, memory: "24%", has: jax + "0.2275 "},
		{device: h100, memory: "20GiB", has: ofTensorFlow + "20480 " + jax + "0.2375 "},
		{device: h100, memory: "1GiB", has: jax + "0.00625 "},
		{device: h100, memory: "99%", has: jax + "0.75 "},
		{device: h100, memory: "", has: "MB=81920 ", lacks: "XLA"},
		{device: h100, memory: "24%", given: jax + ".24", has: jax + ".24 "},
		{device: h100, memory: "24%", given: jax + ".9", has: jax + "0.2275 ", isReplaced: true},
		{device: h100, memory: "24%", given: jax + "most", has: jax + "0.2275 ", isReplaced: true},
		{device: h100, memory: "24%", given: "XLA_CLIENT_MEM_FRACTION=.1", has: "FRACTION=.1 ", lacks: jax},
		{device: h100, memory: "1GiB", given: ofTensorFlow + "512", has: ofTensorFlow + "512 "},
		{device: h100, memory: "1GiB", given: ofTensorFlow + "4096", has: ofTensorFlow + "1024 ", isReplaced: true},
		{device: jetson, memory: "", has: "CUDA_VISIBLE_DEVICES=0 ", lacks: "_MB"},
		{device: jetson, memory: "40%", has: jax + "0.3 ", lacks: "_MB"},
		{device: jetson, memory: "1GiB", has: ofTensorFlow + "1024 XLA_PYTHON_CLIENT_PREALLOCATE=false", lacks: jax},
	} {
		t.Run(c.device.ID+" "+c.memory+" "+c.given, func(t *testing.T) {
			if name, value, isGiven := strings.Cut(c.given, "="); isGiven {
				t.Setenv(name, value)
			}
			need, _ := ParseNeed(1, c.memory)
			var log strings.Builder
			variables := strings.Join((&Share{devices: []gpu.GPU{c.device}, need: need}).Variables(&log), " ") + " "
			fixture.Contains(t, "the variables", variables, c.has)
			if c.lacks != "" {
				fixture.Lacks(t, "the variables", variables, c.lacks)
			}
			fixture.Equal(t, "whether it logs a replacement", log.Len() > 0, c.isReplaced)
		})
	}
}
