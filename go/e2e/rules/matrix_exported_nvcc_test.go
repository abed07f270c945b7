//go:build e2e && matrix

package rules

import (
	"os"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// The tests that run the toolkit's nvcc by its label, as a genrule or rules_foreign_cc does.

func TestMatrixAGenruleRunsNvcc(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain()
	w.Bazel("build", "//exported_nvcc:ptx", "//exported_nvcc:by_nvcc")
	w.Text("bazel-bin/exported_nvcc/kernel.ptx").Has(".target sm_90", "Increment")
	w.RunDirectly("exported_nvcc/nvcc_program").Has("runtime 12090")
}

func TestMatrixCMakeRunsNvcc(t *testing.T) {
	w := SharedWorkspace(t).KeepToolchain()
	w.Bazel("build", "--action_env=PATH="+Installed(t, "cmake")+"/bin:"+os.Getenv("PATH"), "//exported_nvcc:by_cmake")
	w.RunDirectly("exported_nvcc/cmake_program").Has("runtime 12090")
	w.WantImages("exported_nvcc/cmake_program", "sm_90.cubin")
}
