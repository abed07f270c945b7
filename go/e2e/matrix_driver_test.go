//go:build e2e && matrix

package e2e

import (
	"os/exec"
	"testing"
)

func TestMatrixCompilationModesAndDeviceFeatures(t *testing.T) {
	shared(t).eachConfig(func(w *workspace, _ string) {
		build := func(flags ...string) (host, device output) {
			w.bazel(append([]string{"build", "--@local_config_cuda//:archs=compute_80", "//smoke:kernel"}, flags...)...)
			return w.inspect("smoke/libkernel.a", "readelf", "-S"), w.cuobjdump("smoke/libkernel.a", "--dump-ptx")
		}
		host, device := build("-c", "dbg")
		host.has(".debug_info")
		device.lacks(".loc\t", ", debug", "__local_depot")
		host, _ = build("-c", "opt")
		host.lacks(".debug_info")
		_, device = build("-c", "opt", "--features=cuda_line_info")
		device.has(".loc").lacks("__local_depot")
		_, device = build("-c", "dbg", "--features=cuda_device_debug")
		device.has(", debug")
	})
}

func TestMatrixRuntimeLibraries(t *testing.T) {
	shared(t).eachConfig(func(w *workspace, _ string) {
		w.bazel("test", "//runtime/...")
		w.runBare("runtime/opens_cupti")
		w.runBare("runtime/names_its_library").has("cudaSuccess")
		w.inspect("runtime/static_math", "readelf", "-d").lacks("libcufft")
		w.inspect("runtime/asks_for_static", "readelf", "-d").lacks("libcudart")
		w.runBare("runtime/asks_for_static").has("cudaSuccess")

		w.inspect("runtime/needs_driver", "readelf", "-d").has("[libcuda.so.1]").lacks("stubs")
		succeeds(w.TB, exec.Command("find", "-L", w.path("bazel-bin/runtime/needs_driver.runfiles"))).
			lacks("libcuda.so")

		w.bazel("run", "--@local_config_cuda//:runtime=static", "//smoke:small").has("cudaSuccess")
		w.inspect("smoke/small", "readelf", "-d").lacks("libcudart")
		w.bazel("build", "--@local_config_cuda//:cccl=//runtime:own_thrust", "//runtime:sees_own_thrust")
	})
}
