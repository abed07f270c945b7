//go:build e2e && matrix

package platforms

import (
	"fmt"
	"os/exec"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// syclOf2017 is TensorFlow's .bazelrc of 2017. SYCL is on for every build, and sycl_asan has no -fsanitize=address
// for compiles.
const syclOf2017 = `
build:sycl --crosstool_top=@local_config_sycl//crosstool:toolchain --define=using_sycl=true
build:sycl_nodouble --config=sycl --cxxopt -DTENSORFLOW_SYCL_NO_DOUBLE
build:sycl_asan --config=sycl --copt -fno-omit-frame-pointer --copt -fsanitize-coverage=3
build:sycl_asan --linkopt -fPIC --linkopt -fsanitize=address
build --spawn_strategy=standalone --action_env TF_NEED_OPENCL="1" --action_env COMPUTECPP_TOOLKIT_PATH="%s"
build --action_env HOST_CXX_COMPILER="/usr/bin/clang-19" --action_env HOST_C_COMPILER="/usr/bin/clang-19"
`

func TestMatrixSyclAsIn2017(t *testing.T) {
	vendors := "OCL_ICD_VENDORS=" + Installed(t, "sycl") + "/etc/OpenCL/vendors"
	const target, program = "//sycl_checks:across_libraries", "sycl_checks/across_libraries"
	EachBazel(t, "4.2.2 7.7.1", func(w *Workspace) {
		w.Write(".bazelrc", fmt.Sprintf(syclOf2017, Installed(w, "sycl")))
		w.WithConfig("sycl").Bazel("test", "--test_env="+vendors, target)
		w.RunDirectly(program, vendors).Has("the device says 80").Lacks("without doubles")
		w.WithConfig("sycl_nodouble").Bazel("build", target)
		w.RunDirectly(program, vendors).Has("without doubles")
		w.WithConfig("sycl_asan").Bazel("build", target)
		w.RunDirectly(program, vendors, "ASAN_OPTIONS=detect_leaks=0").Has("the device says 80")
		Fails(w, &exec.Cmd{Path: w.Path("bazel-bin/" + program), Args: []string{program, "overflow"},
			Env: []string{vendors}}).Has("heap-buffer-overflow", "WRITE of size 4")
	})
}

func TestMatrixSyclInTheSandboxWithGcc(t *testing.T) {
	prefix := Installed(t, "sycl")
	w := NewWorkspace(t, "7.7.1-bzlmod").WithEnv("CUDA_TOOLKIT_PATH=", "CONDA_PREFIX="+prefix,
		"OCL_ICD_VENDORS="+prefix+"/etc/OpenCL/vendors", "SYCL_TARGETS=spir64_x86_64, spir64").WithConfig("sycl")
	w.Bazel("test", "--test_output=all", "//sycl").Has("The device's result is correct")
	w.Inspect("sycl/_objs/square/square.pic.o", "readelf", "-SW").Has("sycl-spir64_x86_64")
	w.Bazel("run", "@local_config_cuda//:doctor").Has("SYCL          dpcpp", "[opencl:cpu]", "No problems found")
}
