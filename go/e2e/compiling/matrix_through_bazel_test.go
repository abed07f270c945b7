//go:build e2e && matrix

package compiling

import (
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
