//go:build e2e && matrix

package toolkits

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixCuda13(t *testing.T) {
	w := SharedWorkspace(t).WithEnv(Cuda13Env(t, Installed(t, "cuda-13.2"))...)
	w.EachConfig(func(w *Workspace, compiler string) {
		w.Bazel("test", "//smoke:versions", "//smoke:small", "//device_link", "//thrust", "//dynamic_parallelism:all",
			"//linking:all", "//flags:arrive")
		w.RunDirectly("smoke/versions").Has("kernels by " + compiler + ", cuBLAS 13, cuDNN 9")
		w.Inspect("smoke/small", Installed(t, "cuda-13.2")+"/bin/cuobjdump", "--list-elf", "--list-ptx").
			Has("sm_90.cubin", "sm_120.cubin", "sm_120.ptx").Lacks("sm_90.ptx")
	})
	elsewhere := NewWorkspace(t, "7.7.1").WithEnv(Cuda13Env(t, CloneToolkit(t, "cuda-13.2", TempDir(t)+"/my $cuda"))...)
	sameObjects(w, elsewhere)
	elsewhere.WithConfig("cuda").Bazel("run", "//smoke:versions").Has("cuBLAS 13")

	w.WithEnv("CLANG_CUDA_COMPILER_PATH=clang-19").WithConfig("cuda_clang").BazelFails("build", "//smoke:small").
		Has("clang 19.", "CUDA 13.2", "Build with nvcc")
}

func TestMatrixAKernelSeesEveryHeaderThatBareNvccSees(t *testing.T) {
	for _, toolkit := range []string{"cuda-12.9", "cuda-13.2"} {
		w := SharedWorkspace(t).WithEnv(ToolkitEnv(t, toolkit), "CUDA_KEEP_CC_TOOLCHAIN=1").WithConfig("cuda")
		include, source := Installed(t, toolkit)+"/targets/x86_64-linux/include/", ""
		for _, header := range slices.Concat(Glob(include+"*.*"), Glob(include+"*/*.*"), Glob(include+"*/*/*/*.*")) {
			source += fmt.Sprintf("#if !__has_include(<%[1]s>)\n#error %[1]s\n#endif\n", header[len(include):])
		}
		w.Write("every_header/k.cu", source)
		w.Write("every_header/BUILD", `load("@cuda_configure//cuda:defs.bzl", "cuda_library")
cuda_library(name = "k", srcs = ["k.cu"])`)
		w.Bazel("build", "//every_header:k")
	}
}

func TestMatrixRepointingTheToolkitRefetches(t *testing.T) {
	link := TempDir(t) + "/cuda"
	w := SharedWorkspace(t).WithEnv("CUDA_TOOLKIT_PATH=" + link).WithConfig("cuda")
	for _, toolkit := range [][2]string{{"cuda-12.9", "CUDA 12090"}, {"cuda-13.2", "CUDA 13020"}} {
		_ = os.Remove(link)
		w.Check(os.Symlink(Installed(t, toolkit[0]), link))
		w.Bazel("run", "--subcommands", "//smoke:small").Has(toolkit[1], "Compiling smoke/kernel.cu")
	}
}

func TestMatrixRealPartialAndForeignInstalls(t *testing.T) {
	Succeeds(t, Cudaconf("detect", "--root", Installed(t, "debian-cuda"))).
		Has(`"cuda_version": "11.8"`, `"soname": "libcudart.so.11.0"`, `"soname": "libcupti.so.11.8"`,
			"/usr/lib/nvidia-cuda-toolkit/bin/nvcc")
	Fails(t, Cudaconf(ToolkitEnv(t, "cuda-11.2"), "detect")).
		Has("run-time libraries (libcudart.so.11.2.152), but no nvcc")
	foreignCudnn := map[string][2]string{"cuda-12.9": {"cuda-13.2", "13"}, "cuda-13.2": {"cuda-11.2", "11"}}
	for toolkit, cudnn := range foreignCudnn {
		Fails(t, Cudaconf(ToolkitEnv(t, toolkit), "CUDNN_INSTALL_PATH="+Installed(t, cudnn[0]), "detect")).
			Has("was built for CUDA " + cudnn[1])
	}
}

func TestMatrixInstallingALibraryRecompilesNoPlainCxx(t *testing.T) {
	prefix := CloneToolkit(t, "cuda-12.9", TempDir(t)+"/cuda")
	ours := NewWorkspace(t, "7.7.1").WithEnv("CUDA_TOOLKIT_PATH=" + prefix).WithConfig("cuda")
	kept := ours.WithEnv("CUDA_KEEP_CC_TOOLCHAIN=1")
	for mode, w := range map[string]*Workspace{"ours": ours, "kept": kept} {
		t.Run(mode, func(t *testing.T) {
			w := w.For(t)
			nccl := []string{"/include/nccl.h", "/lib/libnccl.so", "/lib/libnccl.so.2"}
			for _, file := range nccl {
				w.Check(os.Remove(prefix + file))
			}
			programs := []string{"//cc_features:mixed", "//cc_features:plain"}
			NewOutput(t, w.CompiledSources(programs...)).Has("cc_features/mixed.cc", "cc_features/plain.cc")
			w.BazelFails("build", "@local_config_cuda//cuda:nccl").Has("NCCL")

			for _, file := range nccl {
				w.Check(os.Link(Installed(t, "cuda-12.9")+file, prefix+file))
			}
			NewOutput(t, w.CompiledSources(append(programs, "@local_config_cuda//cuda:nccl")...)).
				Lacks("cc_features/mixed.cc", "cc_features/plain.cc", "cc_features/answer.c")
		})
	}
}

func TestMatrixAnotherDirectoryAndAnAwkwardPrefix(t *testing.T) {
	prefix := CloneToolkit(t, "cuda-12.9", TempDir(t)+`/my "cuda" $HOME, é %{x}`)
	w := NewWorkspace(t, "7.7.1").WithEnv("CUDA_TOOLKIT_PATH="+prefix, "TF_CUDA_COMPUTE_CAPABILITIES=sm_80,compute_90")
	sameObjects(SharedWorkspace(t), w)
	w = w.WithConfig("cuda")
	w.Bazel("run", "//smoke:versions").Has("cuBLAS 12, cuDNN 9")
	w.Bazel("run", "//surface:config").Has("[" + prefix + "]")

	t.Run("upgraded in place", func(t *testing.T) {
		w := w.For(t)
		w.Bazel("build", "//smoke:plain")
		// A plain cc_library declares none of the toolkit's Thrust; only the toolkit's identity covers it.
		header := prefix + "/targets/x86_64-linux/include/thrust/version.h"
		w.ReplaceFile(header, strings.Replace(w.Read(header), "#define THRUST_VERSION 2008",
			"#define THRUST_VERSION 2009", 1))
		w.Bazel("build", "--subcommands", "//smoke:plain").Has("Compiling smoke/plain.cu.cc")
	})

	t.Run("installed after a failure", func(t *testing.T) {
		later := TempDir(t) + "/cuda"
		w := w.For(t).WithEnv("CUDA_TOOLKIT_PATH=" + later)
		w.BazelFails("build", "//smoke:cpu").Has("does not exist")
		w.Check(os.Symlink(prefix, later))
		w.Bazel("build", "//smoke:cpu")
	})
}

var reproducibleFiles = []string{"reproducible/_objs/whole/private.pic.o",
	"reproducible/_objs/relocatable/private.pic.o", "reproducible/relocatable"}

// sameObjects checks that two workspaces build identical files, with debug information, which could hold their paths.
func sameObjects(first, second *Workspace) {
	for _, config := range []string{"cuda", "cuda_clang"} {
		for _, w := range []*Workspace{first, second} {
			w.WithConfig(config, "--copt=-g", "--strip=never").Bazel("build", "//reproducible/...")
		}
		for _, file := range reproducibleFiles {
			if first.Read("bazel-bin/"+file) != second.Read("bazel-bin/"+file) {
				first.Errorf("%s differs under --config=%s", file, config)
			}
		}
	}
}
