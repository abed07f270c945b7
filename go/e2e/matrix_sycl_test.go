//go:build e2e && matrix

package e2e

import (
	"fmt"
	"os/exec"
	"testing"
)

// The way of 2017: SYCL is wanted for every build, and sycl_asan does not ask for instrumentation.
const syclOf2017 = `
build:sycl --crosstool_top=@local_config_sycl//crosstool:toolchain --define=using_sycl=true
build:sycl_nodouble --config=sycl --cxxopt -DTENSORFLOW_SYCL_NO_DOUBLE
build:sycl_asan --config=sycl --copt -fno-omit-frame-pointer --copt -fsanitize-coverage=3
build:sycl_asan --linkopt -fPIC --linkopt -fsanitize=address
build --spawn_strategy=standalone --action_env TF_NEED_OPENCL="1" --action_env COMPUTECPP_TOOLKIT_PATH="%s"
build --action_env HOST_CXX_COMPILER="/usr/bin/clang-19" --action_env HOST_C_COMPILER="/usr/bin/clang-19"
`

func TestMatrixSyclAsIn2017(t *testing.T) {
	vendors := "OCL_ICD_VENDORS=" + part(t, "sycl") + "/etc/OpenCL/vendors"
	const target, program = "//sycl_checks:across_libraries", "sycl_checks/across_libraries"
	for _, flavour := range []string{"4.2.2", "7.7.1"} {
		t.Run(flavour, func(t *testing.T) {
			w := newWorkspace(t, flavour)
			w.write(".bazelrc", fmt.Sprintf(syclOf2017, part(t, "sycl")))
			w.under("sycl").bazel("test", "--test_env="+vendors, target)
			w.runBare(program, vendors).has("the device says 80").lacks("without doubles")
			w.under("sycl_nodouble").bazel("build", target)
			w.runBare(program, vendors).has("without doubles")
			w.under("sycl_asan").bazel("build", target)
			w.runBare(program, vendors, "ASAN_OPTIONS=detect_leaks=0").has("the device says 80")
			fails(t, &exec.Cmd{Path: w.path("bazel-bin/" + program), Args: []string{program, "overflow"},
				Env: []string{vendors}}).has("heap-buffer-overflow", "WRITE of size 4")
		})
	}
}

func TestMatrixSyclInTheSandboxWithGcc(t *testing.T) {
	prefix := part(t, "sycl")
	w := newWorkspace(t, "7.7.1-bzlmod").with("CUDA_TOOLKIT_PATH=", "CONDA_PREFIX="+prefix,
		"OCL_ICD_VENDORS="+prefix+"/etc/OpenCL/vendors", "SYCL_TARGETS=spir64_x86_64, spir64").under("sycl")
	w.bazel("test", "--test_output=all", "//sycl").has("The device's result is correct")
	w.inspect("sycl/_objs/square/square.pic.o", "readelf", "-SW").has("sycl-spir64_x86_64")
	w.bazel("run", "@local_config_cuda//:doctor").has("SYCL          dpcpp", "[opencl:cpu]", "No problems found")
}
