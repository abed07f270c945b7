package cudaplan

import (
	"slices"
	"testing"

	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/fixture"
)

func TestEachFormOfLibraryOnLinux(t *testing.T) {
	p := planTree(t, host.Linux, linuxToolkit, "")
	p.expect("cublas", "shared", "cuda/lib/libcublas.so.12")
	p.expect("cublas", "deps", ":cublas_own_headers :cublasLt")
	p.expect("cudart_static", "static", "cuda/lib/libcudart_static.a")
	p.expect("cudart_static", "linkopts", "-ldl -lpthread -lrt")
	p.expect("cusolver_static", "static", "cuda/lib/libcusolver_static.a cuda/lib/libcusolver_lapack_static.a")
	p.expect("cudadevrt", "deps", ":cudart_own_headers //toolkit:for_linking")
	p.expect("cuda_driver", "stub", "cuda/lib/libcuda.so")
	p.expect("cuda_driver", "shared", "")
	p.expect("nvtx", "shared", "")
	p.expect("nvtx", "tags", "")
	p.expect("cudnn", "plugins", "cuda/lib/libcudnn_ops.so.9")
	p.expect("cudnn", "opens", ":cublas")
}

func TestPluginsAreLinkedUnlessTheLibrarySearchesItsOwnDirectory(t *testing.T) {
	p := planTree(t, host.Linux, linuxToolkit+`in usr/local/cuda
include/{nvrtc,cufile}.h
lib64/libnvrtc.so.12: soname searches=/elsewhere
lib64/libnvrtc-builtins.so.12.4: soname
lib64/libcufile{.so.0,_rdma.so.1}: soname
`, "")
	p.expect("nvrtc", "bundled", "cuda/lib/libnvrtc-builtins.so.12.4")
	p.expect("nvrtc", "plugins", "")
	p.expect("cufile", "plugins", "cuda/lib/libcufile_rdma.so.1") // It needs libraries that most machines lack.
	p.expect("cudnn", "bundled", "")
	p.expect("cublasLt", "opens", "") // Only from CUDA 12.8.
}

func TestLibrariesOnOtherSystems(t *testing.T) {
	windows := planTree(t, host.Windows, windowsToolkit, "")
	windows.expect("cudart_shared", "import_library", "cuda/lib/cudart.lib")
	windows.expect("cudart_shared", "shared", "cuda/dll/cudart/cudart64_12.dll")
	windows.expect("cudart_static", "import_library", "cuda/lib/cudart_static.lib")
	windows.expect("cudart_static", "linkopts", "")
	windows.expect("cuda_driver", "shared", "")
	windows.expect("nvrtc_static", "import_library", "cuda/lib/nvrtc_static.lib cuda/lib/nvrtc-builtins_static.lib")
	windows.expect("nvrtc_static", "linkopts", "user32.lib Ws2_32.lib")
	fixture.Equal(t, "the DLL's version", windows.Substitutions["%{cudart_version}"], "64_12")

	mac := planTree(t, host.Darwin, macToolkit, "")
	mac.expect("cudart_shared", "shared", "cuda/lib/libcudart.10.2.dylib")
	mac.expect("cudart_static", "linkopts", "-ldl -lpthread")
}

func TestAMissingLibraryFailsOnlyWhenItIsBuilt(t *testing.T) {
	p := planTree(t, host.Linux, linuxToolkit, "")
	for _, target := range []string{"cufft", "cufft_static", "cufft_headers", "cufft_own_headers", "cusolver"} {
		p.expect(target, "tags", "manual")
	}
	fixture.Contains(t, "cuFFT's problem", p.text("cufft_own_headers", "problem"), "cuFFT was not found")
	// cuSOLVER has its headers and its static library.
	fixture.Contains(t, "cuSOLVER's problem", p.text("cusolver", "library_problem"), "no library to go with them")
	p.expect("cusolver_headers", "tags", "")
	p.expect("cusolver_static", "tags", "")
	want := []string{":cudart", ":cublas", ":cublasLt", ":cudnn"}
	fixture.Equal(t, "the libraries of //cuda:cuda", p.list("installed_libraries"), want)
	fixture.Equal(t, "whether cuda_headers has cuFFT's",
		slices.Contains(p.list("installed_headers"), ":cufft_own_headers"), false)
}

func TestAHeaderBelongsToOneLibraryAndHasTensorFlowsSpellings(t *testing.T) {
	p := planTree(t, host.Linux, linuxToolkit, "")
	const include = declaredRoot + "/include/"
	p.expect("cudart_own_headers", "hdrs", include+"cuda.h "+include+"crt/**")
	p.expect("cudnn_own_headers", "hdrs", include+"cudnn.h")
	p.expect("cudnn_headers", "hdrs", "third_party/gpus/cudnn/cudnn.h")
	p.expect("cupti_headers", "hdrs", declaredRoot+"/extras/CUPTI/include/cupti.h")
	fixture.Equal(t, "CCCL's files", p.list("cccl_files"), []string{include + "thrust/**"})
}

func TestOnlyAttributesThatDifferForArmUseSelect(t *testing.T) {
	p := planTree(t, host.Linux, linuxToolkit+forArm, "CUDA_CROSS_TARGET=sbsa")
	p.expect("cudart_shared", "shared",
		defaultCondition+" cuda/lib/libcudart.so.12 "+crossCondition+" aarch64/lib/libcudart.so.12")
	p.expect("cudart_shared", "deps", ":cudart_own_headers //driver:if_requested")
	p.expect("cublas", "shared", defaultCondition+" cuda/lib/libcublas.so.12 "+crossCondition)
	fixture.Contains(t, "cuBLAS's problem", p.text("cublas", "library_problem"), crossCondition, "for aarch64")
	p.expect("cublas", "tags", "")
}
