//go:build e2e && matrix

package linking

import (
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestMatrixNvidiasUnpatchedLibrariesLoad(t *testing.T) {
	toolkit := Installed(t, "cuda-unpatched")
	Run(t, "readelf", "--dynamic", toolkit+"/lib/libnvrtc.so.12").Lacks("ORIGIN")
	SharedWorkspace(t).WithEnv("CUDA_TOOLKIT_PATH=" + toolkit).EachToolchain(checkNvrtcFindsItsBuiltins)
}

func TestMatrixSharedLibrariesUnderEachLinker(t *testing.T) {
	SharedWorkspace(t).EachToolchain(func(w *Workspace) {
		isKept := w.Name() == t.Name()+"/kept"
		for _, linker := range []string{"bfd", "gold", "lld"} {
			// Without Bazel's groups of objects, which GNU ld does not have.
			w := w.WithFlags("--features=-supports_start_end_lib --linkopt=-B/usr/lib/llvm-19/bin " +
				"--linkopt=-fuse-ld=" + linker)
			switch {
			case !isKept:
				checkSharedLibraries(w, "//shared_libs:whole")
			case linker == "bfd":
				checkSharedLibraries(w, "-//shared_libs:by_srcs")
			default:
				checkSharedLibraries(w)
			}
		}
		w.Bazel("test", "--@local_config_cuda//:runtime=static", "//shared_libs:both_test", "//shared_libs:with_shared")
		w.DynamicSection("shared_libs/libshared_a.so").Lacks("libcudart")
		w.DynamicSection("shared_libs/with_shared").Has("libcudart.so")
	})
}

// The stand-in opens its resource as TensorRT does: by a file name that is not the resource's soname.
const tensorRT = `#include <dlfcn.h>
const char* Compile(void) {
  return dlopen("libnvinfer_builder_resource.so.10.3.0", RTLD_NOW) ? "SUCCESS" : dlerror();
}`

func TestMatrixTensorRTFindsItsResource(t *testing.T) {
	prefix := TempDir(t)
	w := SharedWorkspace(t).WithEnv("TENSORRT_INSTALL_PATH=" + prefix)
	w.Write(prefix+"/include/NvInfer.h", "")
	w.Write(prefix+"/include/NvInferVersion.h", "#define NV_TENSORRT_MAJOR 10\n#define NV_TENSORRT_MINOR 3\n")
	w.Write(prefix+"/lib/source.c", tensorRT)
	for file, soname := range map[string]string{
		"libnvinfer.so.10":                      "libnvinfer.so.10",
		"libnvonnxparser.so.10":                 "libnvonnxparser.so.10",
		"libnvinfer_builder_resource.so.10.3.0": "do_not_link_against_nvinfer_builder_resource",
	} {
		dir := prefix + "/lib/"
		Run(t, "gcc", "-shared", "-fPIC", dir+"source.c", "-Wl,-soname,"+soname, "-o", dir+file)
	}
	w.WithConfig("cuda").Bazel("test", "//loading:tensorrt")
}

func TestMatrixRuntimeLibraries(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, _ string) {
		w.Bazel("test", "//runtime/...")
		w.RunDirectly("runtime/opens_cupti")
		w.RunDirectly("runtime/names_its_library").Has("cudaSuccess")
		w.Inspect("runtime/static_math", "readelf", "-d").Lacks("libcufft")
		w.Inspect("runtime/asks_for_static", "readelf", "-d").Lacks("libcudart")
		w.RunDirectly("runtime/asks_for_static").Has("cudaSuccess")

		w.Inspect("runtime/needs_driver", "readelf", "-d").Has("[libcuda.so.1]").Lacks("stubs")
		Run(w, "find", "-L", w.Path("bazel-bin/runtime/needs_driver.runfiles")).Lacks("libcuda.so")

		w.Bazel("run", "--@local_config_cuda//:runtime=static", "//smoke:small").Has("cudaSuccess")
		w.Inspect("smoke/small", "readelf", "-d").Lacks("libcudart")
		w.Bazel("build", "--@local_config_cuda//:cccl=//runtime:own_thrust", "//runtime:sees_own_thrust")
	})
}
