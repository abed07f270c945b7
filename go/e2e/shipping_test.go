//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"testing"
)

func TestABundleRunsWithTheToolkitAndTheOutputBaseGone(t *testing.T) {
	toolkit := cloneToolkit(t, "cuda-12.9", tempDir(t)+"/cuda")
	w := newWorkspace(t, "7.7.1").with("CUDA_TOOLKIT_PATH=" + toolkit).keeping()
	w.bazel("build", "//bundle")
	moved := tempDir(t) + "/another place"
	succeeds(t, exec.Command("cp", "--archive", "--link", w.path("bazel-bin/bundle/bundle"), moved))
	w.bazel("shutdown")
	removeTree(w.outputBase)
	removeTree(toolkit)

	succeeds(t, &exec.Cmd{Path: moved + "/bin/app", Env: []string{"LD_DEBUG=files"}, Dir: "/"}).
		has("Loaded cuBLAS 12 and cuDNN 9", "NVRTC compiled a kernel").
		has("lib/libcudnn_ops.so.9", "lib/libnvrtc-builtins.so").lacks(part(t, "cuda-12.9"))
	succeeds(t, exec.Command("ls", "-R", moved)).has("libcublasLt.so.12", "libcudnn_ops.so.9.").
		lacks("libcuda.so", "libcufft", "libcurand", "libnccl", "_solib", "local_config_cuda")
}

func TestAnExtensionTakesItsRuntimeFromTheWheelBesideIt(t *testing.T) {
	w := shared(t).keeping().with(flagsVariable + "--platform_suffix=nvcc")
	w.bazel("build", "//extension:_kernels")
	extension := w.read("bazel-bin/extension/_kernels.so")
	output{t, extension}.lacks(cache, "_solib", "cuda_libraries")
	w.needed("extension/_kernels.so").has("libcudart.so.12")

	const program = `import squares
try:
    print(squares.square([3]))
except RuntimeError as status:
    print(status)
print(open("/proc/self/maps").read())`
	for _, wheel := range []string{"nvidia/cuda_runtime/lib", "nvidia/cu13/lib"} {
		site := tempDir(t)
		w.write(site+"/squares/_kernels.so", extension)
		w.write(site+"/squares/__init__.py", w.read("extension/__init__.py"))
		runtime := site + "/" + wheel + "/libcudart.so.12"
		w.write(runtime, string(must(os.ReadFile(part(t, "cuda-12.9")+"/lib/libcudart.so.12"))))
		w.python(site, program).has(runtime).lacks(part(t, "cuda-12.9"))
	}
}
