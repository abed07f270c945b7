//go:build e2e

package compiling

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

const tooMuchShared = "'void Stage<20000>(float*)' uses too much shared data (80000 bytes, 49152 max) (target: sm_90)"

func TestAnErrorOfPtxasNamesItsKernelAndArchitecture(t *testing.T) {
	NewCudaccRunner(t, "cuda-12.9").EachCompiler(func(r CudaccRunner) {
		for _, archs := range []string{"sm_90", "sm_80,sm_86,sm_90"} {
			r.CudaccFails("-c too_much_shared.cu -o k.o --cudacc-archs="+archs).
				HasOnce(tooMuchShared).Lacks("_Z5Stage", "(target: sm_8")
		}
	})
}

func TestAnErrorOfPtxasIsAsReadableInASplitCompile(t *testing.T) {
	w := SharedWorkspace(t)
	w.Write("assembler/k.cu", ReadFile(Checkout+"/testdata/driver/too_much_shared.cu"))
	w.WritePackage("assembler", `load("@cuda_configure//cuda:defs.bzl", "cuda_library")
cuda_library(name = "k", srcs = ["k.cu"], archs = ["sm_80", "sm_90"], tags = ["manual"])`)
	w.EachConfig(func(w *Workspace, _ string) {
		w.BazelFails("build", "//assembler:k").HasOnce(tooMuchShared).Lacks("_Z5Stage", "(target: sm_8")
	})
}
