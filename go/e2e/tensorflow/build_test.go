//go:build e2e

package tensorflow

import (
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestKernelsHaveTheConfiguredArchitectures(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, compiler string) {
		w.Bazel("run", "//smoke:small").Has("kernels by "+compiler, "CUDA 12090").Lacks("warning")
		w.WantImages("smoke/small", "sm_80.cubin sm_90.cubin sm_90.ptx")
		w.Bazel("build", "//smoke:plain")
		w.WantImages("smoke/libplain.a", "sm_80.cubin sm_90.cubin sm_90.ptx")
	})
}

func TestProgramsFindTheirLibrariesHoweverTheyAreRun(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, compiler string) {
		want := "kernels by " + compiler + ", cuBLAS 12, cuDNN 9"
		w.Bazel("test", "--test_output=all", "//smoke:versions").Has(want)
		w.Bazel("run", "//smoke:versions").Has(want)
		w.RunDirectly("smoke/versions").Has(want)
		w.Bazel("build", "//smoke:as_tool")
		w.Text("bazel-bin/smoke/as_tool.txt").Has(want)
	})
}

func TestCudaHeadersWorkInEveryRule(t *testing.T) {
	SharedWorkspace(t).WithConfig("cuda").Bazel("test", "//headers:all")
}

func TestAHeaderThatOnlyDeviceCodeIncludesIsTracked(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, _ string) {
		w.Bazel("build", "//smoke:kernel")
		w.Edit("smoke/device_only.h", "1234567", "7654321")
		w.Bazel("build", "//smoke:kernel")
		w.Cuobjdump("smoke/libkernel.a", "--dump-ptx").Has("7654321")
	})
}

func TestNothingIsCopiedAndPlainActionsStageNoToolkit(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda")
	w.Bazel("build", "//smoke:versions")
	var size int64
	w.Check(filepath.WalkDir(w.OutputBase+"/external/local_config_cuda",
		func(name string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() {
				size += Must(entry.Info()).Size()
				if strings.Contains(name, "/include/") && strings.HasSuffix(name, ".h") ||
					strings.Contains(name, "/lib/") {
					t.Errorf("%s is a copy", name)
				}
			}
			return err
		}))
	if size > 1<<20 {
		t.Errorf("the repository's own files have %d bytes", size)
	}
	w.Bazel("aquery", "//smoke:cpu").Has("crosstool/nvcc/cudacc").
		Lacks("local_config_cuda/cuda/", "local_config_cuda/toolkit/")
	w.Bazel("aquery", "deps(//smoke:small)").Lacks("libcublas", "libcudnn", "thrust/")
}

func TestTensorFlow2FlagsEnableCuda(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("TF_NEED_CUDA=1")
	const enable = "--@local_config_cuda//:enable_cuda"
	w.Bazel("run", enable, "//smoke:small").Has("kernels by nvcc")
	w.Bazel("run", enable, "--@local_config_cuda//:cuda_compiler=clang", "//smoke:small").Has("kernels by clang")
	w = w.WithEnv("TF_CUDA_CLANG=1")
	w.Bazel("run", enable, "//smoke:small").Has("kernels by clang")
	w.Bazel("run", "--config=cuda", "//smoke:small").Has("kernels by nvcc")
	w.Bazel("run", "--config=cuda", "--@local_config_cuda//:cuda_compiler=clang", "//smoke:small").
		Has("kernels by clang")
}

func TestNvccWithAClangHost(t *testing.T) {
	w := SharedWorkspace(t).WithEnv("TF_CUDA_CLANG=1", "TF_NVCC_CLANG=1").
		WithConfig("cuda", "--platform_suffix=clang_host")
	w.Bazel("run", "//smoke:small").Has("kernels by nvcc")
	w.Inspect("smoke/_objs/kernel/kernel.pic.o", "readelf", "-p", ".comment").Has("clang version 19")
}
