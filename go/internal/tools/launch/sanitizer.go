package launch

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
)

// prepareSanitizer sets the environment for compute-sanitizer, and waits until the sanitizer can start.
func prepareSanitizer(log io.Writer) error {
	disableMemoryPools(log)
	if os.Getenv("TEST_BINARY") == "" {
		return nil
	}
	defer logWait(log, "another test's compute-sanitizer, with which it shares the network",
		"Run the tests in a sandbox without the network, or with --local_test_jobs=1.")()
	return waitForSanitizerLock()
}

// disableMemoryPools makes frameworks allocate each tensor from CUDA. The sanitizer sees a pool as one allocation, and
// so misses an out-of-bounds access that stays inside the pool.
func disableMemoryPools(log io.Writer) {
	for _, allocator := range []struct{ name, direct string }{
		// JAX's "platform" allocator rounds each array up to 2 MiB. cuda_async gives the sanitizer the true size.
		{"XLA_PYTHON_CLIENT_ALLOCATOR", "cuda_async"},
		{"TF_GPU_ALLOCATOR", "cuda_malloc"},
	} {
		if given := os.Getenv(allocator.name); given != "" && !strings.EqualFold(given, allocator.direct) {
			fmt.Fprintf(log, "cudacc: note: %s=%s would hide errors from the sanitizer, so the program runs with %s.\n",
				allocator.name, given, allocator.direct)
		}
		os.Setenv(allocator.name, allocator.direct)
	}
	const reserves = "XLA_PYTHON_CLIENT_PREALLOCATE"
	os.Setenv(reserves, cmp.Or(os.Getenv(reserves), "false")) // Leaves the sanitizer room for its own memory.

	// A user's 0 is kept, since it is deliberate: PyTorch needs its pool to capture CUDA graphs.
	const ofPyTorch = "PYTORCH_NO_CUDA_MEMORY_CACHING"
	if os.Getenv(ofPyTorch) == "0" {
		fmt.Fprintf(log, "cudacc: warning: with %s=0 the sanitizer misses errors within PyTorch's pool.\n", ofPyTorch)
		return
	}
	os.Setenv(ofPyTorch, "1")
}
