//go:build e2e && matrix

package rebuilding

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixARunningBazelNoticesAHeaderThatIsEditedInPlace(t *testing.T) {
	toolkit := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
	w := NewWorkspace(t, "7.7.1").WithEnv("CUDA_TOOLKIT_PATH="+toolkit, "TF_CUDA_COMPUTE_CAPABILITIES=sm_90").
		WithConfig("cuda")
	header := toolkit + "/targets/x86_64-linux/include/crt/host_defines.h"
	original := w.Read(header)
	w.ReplaceFile(header, original) // The clone's files are hard links.
	w.Bazel("build", "//smoke:kernel")
	w.Write(header, original+"\n#error The edit was seen.\n")
	w.BazelFails("build", "//smoke:kernel").Has("The edit was seen")
}
