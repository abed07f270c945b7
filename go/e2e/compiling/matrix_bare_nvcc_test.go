//go:build e2e && matrix

package compiling

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixCuda13IsAsBareNvcc(t *testing.T) {
	w := NewWorkspace(t, "7.7.1").WithEnv("CUDA_TOOLKIT_PATH=" + Installed(t, "cuda-13.2")).WithConfig("cuda")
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
