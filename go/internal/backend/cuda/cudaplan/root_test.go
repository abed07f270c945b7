package cudaplan

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/fixture"
)

func TestEveryPathToAFileResolvesToTheInstalledFile(t *testing.T) {
	p := planTree(t, host.Linux, linuxToolkit, "")
	dir := p.write()
	for installed, spellings := range map[string][]string{
		"/usr/local/cuda/include/cuda.h": {
			"cuda/cuda/include/cuda.h", "cuda/include/cuda.h", "cuda/third_party/gpus/cuda/include/cuda.h",
			"toolkit/cuda/include/cuda.h", "toolkit/third_party/gpus/cuda/include/cuda.h",
		},
		"/usr/local/cuda/lib64/libcublas.so.12": {
			"cuda/cuda/lib/libcublas.so.12", "cuda/lib64/libcublas.so", "toolkit/cuda/lib/libcublas.so.12",
		},
		"/usr/local/cuda/bin/nvcc": {"cuda/cuda/bin/nvcc", "cuda/bin/nvcc", "toolkit/cuda/bin/nvcc"},
		"/usr/include/cudnn.h":     {"cuda/cuda/include/cudnn.h", "cuda/cudnn/include/cudnn.h"},
	} {
		want, _ := p.machine.NativePath(installed)
		for _, spelling := range spellings {
			got, _ := filepath.EvalSymlinks(filepath.Join(dir, spelling))
			fixture.Equal(t, "where "+spelling+" leads", got, want)
		}
	}
	// Programs would load the stub in place of the driver.
	fixture.Equal(t, "the stub under its soname", p.Links[virtualRoot+"/lib/libcuda.so.1"], "")
}

func TestOnlyTheExportedNvccFindsHeadersAndLibrariesItself(t *testing.T) {
	p := planTree(t, host.Linux, linuxToolkit, "")
	dir := p.write()
	exported, _ := os.ReadFile(dir + "/cuda/cuda/bin/nvcc.profile")
	fixture.Contains(t, "the exported profile", string(exported), "CICC_PATH", `"-I$(TOP)/include"`, `"-L$(TOP)/lib"`)
	ofCudacc, _ := os.ReadFile(dir + "/toolkit/cuda/bin/nvcc.profile")
	fixture.Contains(t, "cudacc's profile", string(ofCudacc), "CICC_PATH")
	fixture.Lacks(t, "cudacc's profile", string(ofCudacc), "INCLUDES", "LIBRARIES")
	files := fixture.Targets(t, p.fact("file_groups"))["cuda-bin"].Attributes["srcs"]
	for _, file := range []string{"bin/nvcc.profile", "nvvm/bin/cicc", "lib/libcudart_static.a", "lib/libcudadevrt.a"} {
		if !slices.Contains(files, "cuda/"+file) || !slices.Contains(p.list("exported_files"), "cuda/"+file) {
			t.Errorf("%s is not exported with nvcc", file)
		}
	}
}

func TestClangGetsOnlyTheReplacementHeadersThatItNeeds(t *testing.T) {
	const stringView = "toolkit/for_clang/cuda/std/string_view"
	older := planTree(t, host.Linux, linuxToolkit, "")
	fixture.Contains(t, "cuRAND's stand-in", older.Files["toolkit/fallback/curand_mtgp32_kernel.h"], "cuRAND")
	fixture.Equal(t, "string_view with CCCL 2.3", older.Files[stringView], "")
	const cccl31 = "usr/local/cuda/include/thrust/version.h: text #define THRUST_VERSION 300100"
	newer := planTree(t, host.Linux, linuxToolkit+cccl31, "")
	fixture.Contains(t, "string_view with CCCL 3.1", newer.Files[stringView], "#include_next")
}

func TestActionsDeclareTheToolkitOnlyIfAsked(t *testing.T) {
	usual := planTree(t, host.Linux, linuxToolkit, "")
	declared := planTree(t, host.Linux, linuxToolkit, "CUDA_DECLARE_TOOLKIT=1")
	fixture.Lacks(t, "the files by default", usual.fact("declared_files"), "/")
	c := configureWith(declared.machine, inputOf("CUDA_DECLARE_TOOLKIT=1"), configure.Options{})
	fixture.Contains(t, "the files on request", declared.fact("declared_files"), "cuda/bin/ptxas")
	for step, want := range map[string]struct{ reads, doesNot string }{
		"nvcc":     {"cuda/nvvm/bin/cicc", "cuda/bin/nvlink"},
		"clang":    {"cuda/bin/ptxas", "cuda/bin/nvcc"},
		deviceLink: {"cuda/lib/libcudadevrt.a", "cuda/include/**"},
	} {
		files := (&planner{Configuration: c}).declaredFiles(step).Globs
		if !slices.Contains(files, want.reads) || slices.Contains(files, want.doesNot) {
			t.Errorf("%s reads %q, want %s and not %s", step, files, want.reads, want.doesNot)
		}
	}
}
