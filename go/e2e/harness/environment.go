//go:build e2e

// This file has the environment variables, and the copies of toolkits, that tests run with.

package harness

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
)

// CleanEnvironment returns the test's environment, without the variables that could select this machine's own toolkit.
func CleanEnvironment() []string {
	setting := regexp.MustCompile(`^(TF_|CUDA|CUDNN|NCCL|CONDA|HERMETIC_|LOCAL_|SYCL|CC=|LD_LIBRARY_PATH=)`)
	return append(slices.DeleteFunc(os.Environ(), setting.MatchString), "CUDA_CONFIGURE_CACHE="+Cache)
}

// ToolkitEnv returns the variable that selects a toolkit of tools/install, such as "cuda-12.9".
func ToolkitEnv(t testing.TB, part string) string { return "CUDA_TOOLKIT_PATH=" + Installed(t, part) }

// Cuda13Env returns the variables that select CUDA 13 at a prefix, with a clang and architectures that suit it.
func Cuda13Env(t *testing.T, prefix string) []string {
	clang := "CLANG_CUDA_COMPILER_PATH=" + Installed(t, "clang-22") + "/bin/clang"
	return []string{"CUDA_TOOLKIT_PATH=" + prefix, clang, "TF_CUDA_COMPUTE_CAPABILITIES=sm_90,compute_120"}
}

// PathWithoutGo returns a PATH variable under which every program is found but go.
func PathWithoutGo(t *testing.T) string {
	dir := TempDir(t)
	for _, entry := range filepath.SplitList(os.Getenv("PATH")) {
		for _, program := range Glob(entry + "/*") {
			_ = os.Symlink(program, filepath.Join(dir, filepath.Base(program)))
		}
	}
	_ = os.Remove(dir + "/go")
	return "PATH=" + dir
}

// CloneToolkit copies a part of tools/install to another prefix, and returns that prefix. The files are hard links,
// so change them only with ReplaceFile.
func CloneToolkit(t *testing.T, part, prefix string) string {
	Run(t, "cp", "-al", Installed(t, part), prefix)
	return prefix
}

// ReplaceFile changes a file of a cloned toolkit, and leaves the original toolkit as it is.
func (w *Workspace) ReplaceFile(name, content string) {
	w.Check(os.Remove(name))
	w.Write(name, content)
}
