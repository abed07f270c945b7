//go:build e2e

package linking

import (
	"os/exec"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestABundleRunsWithTheToolkitAndTheOutputBaseGone(t *testing.T) {
	toolkit := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
	w := NewWorkspace(t, "7.7.1").WithEnv("CUDA_TOOLKIT_PATH=" + toolkit).KeepToolchain()
	w.Bazel("build", "//bundle")
	moved := TempDir(t) + "/another place"
	Run(t, "cp", "--archive", "--link", w.Path("bazel-bin/bundle/bundle"), moved)
	w.Bazel("shutdown")
	RemoveTree(w.OutputBase)
	RemoveTree(toolkit)

	Succeeds(t, &exec.Cmd{Path: moved + "/bin/app", Env: []string{"LD_DEBUG=files"}, Dir: "/"}).
		Has("Loaded cuBLAS 12 and cuDNN 9", "NVRTC compiled a kernel").
		Has("lib/libcudnn_ops.so.9", "lib/libnvrtc-builtins.so").Lacks(Installed(t, "cuda-12.9"))
	Run(t, "ls", "-R", moved).Has("libcublasLt.so.12", "libcudnn_ops.so.9.").
		Lacks("libcuda.so", "libcufft", "libcurand", "libnccl", "_solib", "local_config_cuda")
}

func TestAnExtensionTakesItsRuntimeFromTheWheelBesideIt(t *testing.T) {
	w := keptWithNvcc(t)
	w.Bazel("build", "//extension:_kernels")
	extension := w.Read("bazel-bin/extension/_kernels.so")
	NewOutput(t, extension).Lacks(Cache, "_solib", "cuda_libraries")
	w.DynamicSection("extension/_kernels.so").Has("libcudart.so.12")

	const program = `import squares
try:
    print(squares.square([3]))
except RuntimeError as status:
    print(status)
print(open("/proc/self/maps").read())`
	for _, wheel := range []string{"nvidia/cuda_runtime/lib", "nvidia/cu13/lib"} {
		site := TempDir(t)
		w.Write(site+"/squares/_kernels.so", extension)
		w.Write(site+"/squares/__init__.py", w.Read("extension/__init__.py"))
		runtime := site + "/" + wheel + "/libcudart.so.12"
		w.Write(runtime, ReadFile(Installed(t, "cuda-12.9")+"/lib/libcudart.so.12"))
		python(w, site, program).Has(runtime).Lacks(Installed(t, "cuda-12.9"))
	}
}
