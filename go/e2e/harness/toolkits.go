//go:build e2e

package harness

import (
	"os"
	"os/exec"
	"testing"
)

// CloneToolkit gives an installed toolkit another prefix, through hard links.
func CloneToolkit(t *testing.T, name, prefix string) string {
	Succeeds(t, exec.Command("cp", "-al", Installed(t, name), prefix))
	return prefix
}

// ReplaceFile changes a file of a cloned toolkit, and not the original.
func (w *Workspace) ReplaceFile(name, content string) {
	w.Check(os.Remove(name))
	w.Write(name, content)
}

func Cuda13Env(t *testing.T, prefix string) []string {
	return []string{"CUDA_TOOLKIT_PATH=" + prefix,
		"CLANG_CUDA_COMPILER_PATH=" + Installed(t, "clang-22") + "/bin/clang",
		"TF_CUDA_COMPUTE_CAPABILITIES=sm_90,compute_120"}
}
