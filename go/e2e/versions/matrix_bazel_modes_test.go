//go:build e2e && matrix

package versions

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixUnusualModesOfBazel(t *testing.T) {
	w := NewWorkspace(t, "7.7.1")

	t.Run("a home that cannot be written", func(t *testing.T) {
		w := w.For(t).WithConfig("cuda", "--repo_env=HOME=/proc/self", "--repo_env=XDG_CACHE_HOME=",
			"--repo_env=GOCACHE=",
			"--repo_env=GOMODCACHE="+Run(t, "go", "env", "GOMODCACHE").Line())
		w.Bazel("build", "//smoke:kernel")
	})

	t.Run("sync", func(t *testing.T) {
		w.For(t).WithEnv("TF_NEED_CUDA=1").Bazel("sync", "--only=local_config_cuda", "--only=local_config_cuda_pins",
			"--only=local_config_cuda_core", "--only=local_config_cuda_cublas",
			"--only=local_config_cuda_cudnn_aarch64")
	})

	t.Run("save_temps", func(t *testing.T) {
		w := w.For(t).WithConfig("cuda", "--save_temps")
		w.Bazel("build", "//smoke:kernel")
		w.Edit("smoke/device_only.h", "1234567", "7654321")
		w.Bazel("build", "//smoke:kernel")
		w.Cuobjdump("smoke/libkernel.a", "--dump-ptx").Has("7654321")
		w.Text("bazel-bin/smoke/_objs/kernel/kernel.pic.ii").Has("7654321")
	})

	t.Run("repositories as siblings", func(t *testing.T) {
		w := w.For(t).WithConfig("cuda", "--experimental_sibling_repository_layout")
		w.Bazel("run", "//smoke:small").Has("kernels by nvcc")
		w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1").Bazel("test", "//rules_linking:automatic")
	})

	t.Run("the hermetic sandbox", func(t *testing.T) {
		flags := []string{"--experimental_use_hermetic_linux_sandbox"}
		for _, dir := range []string{"/bin", "/etc", "/lib", "/lib64", "/usr"} {
			flags = append(flags, "--sandbox_add_mount_pair="+dir)
		}
		w := w.For(t).WithConfig("cuda", flags...)
		w.BazelFails("build", "//smoke:kernel").Has("hermetic_linux_sandbox, set CUDA_DECLARE_TOOLKIT=1")
		w.WithEnv("CUDA_DECLARE_TOOLKIT=1").Bazel("build", "//smoke:kernel")
	})

	t.Run("device code with Make variables and external headers", func(t *testing.T) {
		w := w.For(t).WithConfig("cuda", "--features=external_include_paths")
		w.Write("outside/WORKSPACE", "")
		w.Write("outside/BUILD", `cc_library(name = "h", hdrs = ["in/h.h"], includes = ["in"],
visibility = ["//visibility:public"])`)
		w.Write("outside/in/h.h", "constexpr int fastbuild = 7654321;\n")
		w.Write("WORKSPACE", w.Read("WORKSPACE")+`local_repository(name = "outside", path = "outside")`)
		w.Write("code/k.cu", "#include <h.h>\n__global__ void Kernel(int* out) { *out = MODE; }\n")
		w.Write("code/BUILD", `load("@local_config_cuda//cuda:build_defs.bzl", "cuda_device_code")
cuda_device_code(name = "k", src = "k.cu", copts = ["-DMODE=$(COMPILATION_MODE)"], deps = ["@outside//:h"])`)
		for _, keep := range []string{"0", "1"} {
			w.WithEnv("CUDA_KEEP_CC_TOOLCHAIN="+keep).Bazel("build", "//code:k")
			w.Text("bazel-bin/code/k.ptx").Has("7654321")
		}
	})
}
