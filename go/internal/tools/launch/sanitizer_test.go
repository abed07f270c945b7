package launch

import (
	"os"
	"strings"
	"testing"

	"cuda_configure/go/internal/fixture"
)

func TestSanitizersSeeEachTensor(t *testing.T) {
	const ofJAX, ofPyTorch = "XLA_PYTHON_CLIENT_ALLOCATOR", "PYTORCH_NO_CUDA_MEMORY_CACHING"
	for _, c := range []struct{ name, given, want, logged string }{
		{ofJAX, "", "cuda_async", ""},
		{ofJAX, "CUDA_ASYNC", "cuda_async", ""},
		{ofJAX, "platform", "cuda_async", "would hide errors"},
		{"TF_GPU_ALLOCATOR", "", "cuda_malloc", ""},
		{"XLA_PYTHON_CLIENT_PREALLOCATE", "", "false", ""},
		{"XLA_PYTHON_CLIENT_PREALLOCATE", "true", "true", ""},
		{ofPyTorch, "", "1", ""},
		{ofPyTorch, "true", "1", ""}, // PyTorch ignores all but 0 and 1.
		{ofPyTorch, "0", "0", "misses errors"},
	} {
		for _, name := range []string{ofJAX, ofPyTorch, "TF_GPU_ALLOCATOR", "XLA_PYTHON_CLIENT_PREALLOCATE"} {
			t.Setenv(name, "")
		}
		t.Setenv(c.name, c.given)
		var log strings.Builder
		disableMemoryPools(&log)
		fixture.Equal(t, c.name+" from "+c.given, os.Getenv(c.name), c.want)
		fixture.Contains(t, "the log", log.String(), c.logged)
		fixture.Equal(t, "whether the log is empty", log.Len() == 0, c.logged == "")
	}
}

func TestTheUsersOptionReplacesTheDefault(t *testing.T) {
	defaults := []string{"--error-exitcode=1", "--padding=256", "--tool=memcheck"}
	got := withoutOverridden(defaults, []string{"--padding", "0", "--error-exitcode=3", "--tools"})
	fixture.Equal(t, "the remaining defaults", got, []string{"--tool=memcheck"})
}
