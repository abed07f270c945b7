//go:build e2e && matrix

package compiling

import (
	"fmt"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixWhatGccCannotLinkOfClangIsRefused(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda_clang").WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1")
	w.BazelFails("build", "--keep_going", "//host_flags:parallel", "//host_flags:cfi").
		Has("-fopenmp was refused", "-fopenmp=libomp", "-fsanitize=cfi was refused")
	w.Bazel("build", "--copt=-fopenmp", "//host_flags:virtual")
	w.BazelFails("build", "--copt=--coverage", "//host_flags:virtual").Has("--coverage was refused")
}

// cachingWrapper writes to a directory when its arguments match a pattern.
const cachingWrapper = `#!/bin/sh
case " $* " in %s) echo >>%s/log || exit 1 ;; esac
exec /usr/bin/gcc "$@"
`

func TestMatrixAWrapperThatWritesOutsideTheSandboxIsToldWhy(t *testing.T) {
	cache := TempDir(t)
	// The first fails the probe, and the second only the last step of a compile.
	for _, pattern := range []string{"*", `*" -c "*`} {
		wrapper := TempDir(t) + "/gcc"
		w := SharedWorkspace(t).WithConfig("cuda").WithEnv("GCC_HOST_COMPILER_PATH=" + wrapper)
		w.Write(wrapper, fmt.Sprintf(cachingWrapper, pattern, cache))
		w.BazelFails("build", "//split:small").Has("error[program-failed]", "--sandbox_writable_path")
		w.Bazel("build", "--sandbox_writable_path="+cache, "//split:small")
	}
}
