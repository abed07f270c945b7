//go:build e2e && matrix

package compiling

import (
	"fmt"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixCompilationModesAndDeviceFeatures(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, _ string) {
		build := func(flags ...string) (host, device Output) {
			w.Bazel(append([]string{"build", "--@local_config_cuda//:archs=compute_80", "//smoke:kernel"}, flags...)...)
			return w.Inspect("smoke/libkernel.a", "readelf", "-S"), w.Cuobjdump("smoke/libkernel.a", "--dump-ptx")
		}
		host, device := build("-c", "dbg")
		host.Has(".debug_info")
		device.Lacks(".loc\t", ", debug", "__local_depot")
		host, _ = build("-c", "opt")
		host.Lacks(".debug_info")
		_, device = build("-c", "opt", "--features=cuda_line_info")
		device.Has(".loc").Lacks("__local_depot")
		_, device = build("-c", "dbg", "--features=cuda_device_debug")
		device.Has(", debug")
	})
}

func TestMatrixCuda13MatchesBareNvcc(t *testing.T) {
	w := NewWorkspace(t, "7.7.1").WithEnv(ToolkitEnv(t, "cuda-13.2")).WithConfig("cuda")
	checkMeanings(t, "cuda-13.2", w)
	checkRefusals(t, "cuda-13.2")
	for _, w := range []*Workspace{w, w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1")} {
		checkDefaults(w, "")
		w.Bazel(append([]string{"build"}, inDefaults("linkage tensorflow_linkage tensorflow_linkage_off")...)...)
		w.RunDirectly("defaults/linkage").Has("apart")
		w.RunDirectly("defaults/tensorflow_linkage").Has("shared")
		w.RunDirectly("defaults/tensorflow_linkage_off").Has("apart")
	}
}

func TestMatrixClangFlagsThatGccCannotLinkAreRefused(t *testing.T) {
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
