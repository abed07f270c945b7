//go:build e2e && matrix

package e2e

import (
	"os/exec"
	"testing"
)

// eachToolchain runs a subtest under our C++ toolchain, and under Bazel's.
func (w *workspace) eachToolchain(test func(w *workspace)) {
	for name, keep := range map[string]string{"ours": "0", "kept": "1"} {
		w.TB.(*testing.T).Run(name, func(t *testing.T) {
			test(w.in(t).with("CUDA_KEEP_CC_TOOLCHAIN="+keep).under("cuda", "--platform_suffix="+name))
		})
	}
}

func TestMatrixNvidiasUnpatchedLibrariesLoad(t *testing.T) {
	toolkit := part(t, "cuda-unpatched")
	succeeds(t, exec.Command("readelf", "--dynamic", toolkit+"/lib/libnvrtc.so.12")).lacks("ORIGIN")
	shared(t).with("CUDA_TOOLKIT_PATH=" + toolkit).eachToolchain((*workspace).checkWhatIsOpenedIsFound)
}

func TestMatrixSharedLibrariesUnderEachLinker(t *testing.T) {
	shared(t).eachToolchain(func(w *workspace) {
		isKept := w.Name() == t.Name()+"/kept"
		for _, linker := range []string{"bfd", "gold", "lld"} {
			// Without Bazel's groups of objects, which GNU ld does not have.
			w := w.withFlags("--features=-supports_start_end_lib --linkopt=-B/usr/lib/llvm-19/bin " +
				"--linkopt=-fuse-ld=" + linker)
			switch {
			case !isKept:
				w.checkSharedLibraries("//shared_libs:whole")
			case linker == "bfd":
				w.checkSharedLibraries("-//shared_libs:by_srcs")
			default:
				w.checkSharedLibraries()
			}
		}
		w.bazel("test", "--@local_config_cuda//:runtime=static", "//shared_libs:both_test", "//shared_libs:with_shared")
		w.needed("shared_libs/libshared_a.so").lacks("libcudart")
		w.needed("shared_libs/with_shared").has("libcudart.so")
	})
}

// The stand-in opens its resource as TensorRT does: by a file name that is not the resource's soname.
const tensorRT = `#include <dlfcn.h>
const char* Compile(void) {
  return dlopen("libnvinfer_builder_resource.so.10.3.0", RTLD_NOW) ? "SUCCESS" : dlerror();
}`

func TestMatrixTensorRTFindsItsResource(t *testing.T) {
	prefix := tempDir(t)
	w := shared(t).with("TENSORRT_INSTALL_PATH=" + prefix)
	w.write(prefix+"/include/NvInfer.h", "")
	w.write(prefix+"/include/NvInferVersion.h", "#define NV_TENSORRT_MAJOR 10\n#define NV_TENSORRT_MINOR 3\n")
	w.write(prefix+"/lib/source.c", tensorRT)
	for file, soname := range map[string]string{
		"libnvinfer.so.10":                      "libnvinfer.so.10",
		"libnvonnxparser.so.10":                 "libnvonnxparser.so.10",
		"libnvinfer_builder_resource.so.10.3.0": "do_not_link_against_nvinfer_builder_resource",
	} {
		dir := prefix + "/lib/"
		succeeds(t, exec.Command("gcc", "-shared", "-fPIC", dir+"source.c", "-Wl,-soname,"+soname, "-o", dir+file))
	}
	w.under("cuda").bazel("test", "//loading:tensorrt")
}
