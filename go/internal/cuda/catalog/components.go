package catalog

import (
	"slices"
	"strings"

	"cuda_configure/go/internal/base/version"
)

var systemLibraries = list("-ldl -lpthread -lrt")

// Components lists every row. A row with PartOf comes after the row that it names.
var Components = withNPP(slices.Concat(toolkitRows, addOns))

var toolkitRows = []*Component{
	{
		Name: Runtime, Title: "The CUDA runtime", Markers: list("cuda.h"),
		Library: "cudart", Suffix: runtimeSuffix, SonameTellsCuda: true, InWheel: "nvidia/cuda_runtime/lib",
		LoadsDriver: true,
	},
	{
		Name: "cudart_static", Title: "The static CUDA runtime", PartOf: Runtime, Form: Static,
		Library: "cudart_static", LinkedByNvcc: true, LoadsDriver: true, Linkopts: systemLibraries,
	},
	{
		Name: DeviceRuntime, Title: "The device runtime", PartOf: Runtime, Form: Static, Origin: WithCompiler,
		Library: "cudadevrt", LinkedByNvcc: true, Relocatable: true,
	},
	{
		Name: "culibos", Title: "The support library of the static math libraries", PartOf: Runtime, Form: Static,
		Library: "culibos", Linkopts: systemLibraries,
	},
	{
		Name: "cuda_driver", Title: "The driver's stub library", PartOf: Runtime, Form: Driver,
		Origin: WithCompiler, Library: "cuda", LoadsDriver: true,
	},
	{
		Name: CCCL, Title: "CCCL (Thrust, CUB and libcu++)", Form: HeaderOnly, Origin: WithCompiler,
		Markers: list("thrust/version.h cub/version.cuh cuda/std/version"), Headers: list("thrust cub cuda"),
		VersionHeaders: list("thrust/version.h"), VersionMacros: list("THRUST_VERSION"),
	},
	{
		Name: "nvptxcompiler", Title: "The PTX compiler library", Form: Static, Origin: WithCompiler,
		Markers: list("nvPTXCompiler.h"), Headers: list("nvPTXCompiler.h"), Library: "nvptxcompiler_static",
		Linkopts: systemLibraries,
	},
	{
		Name: "cublas", Title: "cuBLAS", Archive: "libcublas", Markers: list("cublas_api.h cublas_v2.h cublas.h"),
		Headers:        list("cublas*.h nvblas.h"),
		VersionHeaders: list("cublas_api.h"), VersionMacros: macros("CUBLAS_VER_"),
		VersionSetting: "TF_CUBLAS_VERSION",
		Library:        "cublas", Suffix: mathSuffix, Majors: map[int][]int{10: {10}, 11: {11}, 12: {12}, 13: {13}},
		Needs: list("cublaslt"), SonameTellsCuda: true,
		InUsr:      func(cuda version.V) bool { return cuda.Major() == 10 && cuda.AtLeast(10, 1) },
		TensorFlow: tensorFlowMath("cublas"),
	},
	{
		Name: "cublaslt", Target: "cublasLt", Title: "cuBLASLt", PartOf: "cublas", Library: "cublasLt",
		Suffix: mathSuffix, SonameTellsCuda: true, Opens: list("nvrtc"), OpensFrom: version.V{12, 8},
	},
	{
		Name: "cublas_static", Title: "Static cuBLAS", PartOf: "cublas", Form: Static, Library: "cublas_static",
		Needs: list("cublaslt_static culibos cudart"),
	},
	{
		Name: "cublaslt_static", Target: "cublasLt_static", Title: "Static cuBLASLt", PartOf: "cublas",
		Form: Static, Library: "cublasLt_static", Needs: list("culibos cudart"),
		Opens: list("nvrtc"), OpensFrom: version.V{12, 8},
	},
	{
		Name: "cufft", Title: "cuFFT", Archive: "libcufft", Markers: list("cufft.h"),
		Headers:        list("cufft*.h cudalibxt.h"),
		VersionHeaders: list("cufft.h"), VersionMacros: macros("CUFFT_VER_"), VersionSetting: "TF_CUFFT_VERSION",
		Library: "cufft", Suffix: mathSuffix, Majors: map[int][]int{11: {10}, 12: {11}, 13: {12}},
		Opens:      list("nvjitlink nvrtc"),
		TensorFlow: tensorFlowMath("cufft"),
	},
	{
		Name: "cufftw", Title: "cuFFT's FFTW interface", PartOf: "cufft", Library: "cufftw", Suffix: mathSuffix,
		Needs: list("cufft"),
	},
	{
		Name: "cufft_static", Title: "Static cuFFT", PartOf: "cufft", Form: Static, Library: "cufft_static",
		Relocatable: true, Needs: list("culibos cudart"),
	},
	{
		Name: "curand", Title: "cuRAND", Archive: "libcurand", Markers: list("curand.h"), Headers: list("curand*.h"),
		VersionHeaders: list("curand.h"), VersionMacros: macros("CURAND_VER_"), VersionSetting: "TF_CURAND_VERSION",
		Library: "curand", Suffix: mathSuffix, IncludedByClang: list("curand_mtgp32_kernel.h"),
		TensorFlow: tensorFlowMath("curand"),
	},
	{
		Name: "curand_static", Title: "Static cuRAND", PartOf: "curand", Form: Static, Library: "curand_static",
		Needs: list("culibos cudart"),
	},
	{
		Name: "cusparse", Title: "cuSPARSE", Archive: "libcusparse", Markers: list("cusparse.h"),
		Headers:        list("cusparse.h cusparse_*.h"),
		VersionHeaders: list("cusparse.h"), VersionMacros: macros("CUSPARSE_VER_"),
		VersionSetting: "TF_CUSPARSE_VERSION",
		Library:        "cusparse", Suffix: mathSuffix, Majors: map[int][]int{11: {11}, 12: {12}, 13: {12}},
		Needs:      list("nvjitlink"),
		TensorFlow: tensorFlowMath("cusparse"),
	},
	{
		Name: "cusparse_static", Title: "Static cuSPARSE", PartOf: "cusparse", Form: Static,
		Library: "cusparse_static", Needs: list("nvjitlink culibos cudart"),
	},
	{
		Name: "cusolver", Title: "cuSOLVER", Archive: "libcusolver",
		Markers: list("cusolver_common.h cusolverDn.h"), Headers: list("cusolver*.h"),
		Includes:       list("cublas cusparse"),
		VersionHeaders: list("cusolver_common.h"), VersionMacros: macros("CUSOLVER_VER_"),
		VersionSetting: "TF_CUSOLVER_VERSION",
		Library:        "cusolver", Suffix: mathSuffix, Majors: map[int][]int{11: {10, 11}, 12: {11}, 13: {12}},
		Needs:      list("cublas cusparse"),
		TensorFlow: tensorFlowMath("cusolver"),
	},
	{
		Name: "cusolvermg", Target: "cusolverMg", Title: "cuSOLVER for several GPUs", PartOf: "cusolver",
		Library: "cusolverMg", Suffix: mathSuffix, Needs: list("cublas"),
	},
	{
		Name: "cusolver_static", Title: "Static cuSOLVER", PartOf: "cusolver", Form: Static, Library: "cusolver_static",
		Archives: list("cusolver_lapack_static cusolver_metis_static lapack_static metis_static"),
		Needs:    list("cublas_static cusparse_static"),
	},
	{
		Name: "nvrtc", Title: "NVRTC", Archive: "cuda_nvrtc", Markers: list("nvrtc.h"), Headers: list("nvrtc.h"),
		Library: "nvrtc", Suffix: nvrtcSuffix, Plugins: list("nvrtc-builtins"), SonameTellsCuda: true,
		InWheel: "nvidia/cuda_nvrtc/lib",
	},
	{
		Name: "nvrtc_static", Title: "Static NVRTC", PartOf: "nvrtc", Form: Static, Library: "nvrtc_static",
		Archives: list("nvrtc-builtins_static"), Needs: list("nvptxcompiler"),
		WindowsLinkopts: list("user32.lib Ws2_32.lib"),
	},
	{
		Name: "nvjitlink", Title: "nvJitLink", Archive: "libnvjitlink", Markers: list("nvJitLink.h"),
		Headers: list("nvJitLink.h"), Library: "nvJitLink", Suffix: releaseSuffix,
	},
	{
		Name: "nvjitlink_static", Title: "Static nvJitLink", PartOf: "nvjitlink", Form: Static,
		Library: "nvJitLink_static", Needs: list("nvptxcompiler"),
	},
	{
		Name: "nvfatbin", Title: "nvFatbin", Archive: "libnvfatbin", Markers: list("nvFatbin.h"),
		Headers: list("nvFatbin.h"), Library: "nvfatbin", Suffix: releaseSuffix,
	},
	{
		Name: "cupti", Title: "CUPTI", Archive: "cuda_cupti", Markers: list("cupti.h"),
		Headers: list("cupti*.h nvperf_*.h generated_*_meta.h cuda_stdint.h Openacc Openmp"),
		Library: "cupti", Suffix: releaseSuffix, Plugins: list("nvperf_host nvperf_target"), DLLByYear: true,
		InWheel: "nvidia/cuda_cupti/lib",
		TensorFlow: TensorFlow{
			HeaderDirs: list("cuda/extras/CUPTI/include"), FileGroup: "cuda-extras", InCudaHeaders: true,
			ScriptArgument: "cuda",
		},
	},
	{
		Name: "cupti_static", Title: "Static CUPTI", PartOf: "cupti", Form: Static, Library: "cupti_static",
		Archives: list("nvperf_host_static"), Linkopts: systemLibraries,
	},
	{
		Name: "nvml", Title: "NVML", Archive: "cuda_nvml_dev", Form: Driver, Markers: list("nvml.h"),
		Headers: list("nvml.h"), Library: "nvidia-ml", WindowsLibrary: "nvml",
		TensorFlow: TensorFlow{
			HeaderDirs: list("cuda/nvml/include"), FileGroup: "nvml", InCudaHeaders: true, ScriptHeaderDir: true,
		},
	},
	{
		Name: "nvtx", Title: "NVTX", Archive: "cuda_nvtx", Form: OptionalShared,
		Markers: list("nvtx3/nvToolsExt.h nvToolsExt.h"), Headers: list("nvtx3 nvToolsExt*.h"),
		Library: "nvToolsExt", Linkopts: list("-ldl"),
	},
	{
		Name: "cufile", Title: "cuFile", Archive: "libcufile", Markers: list("cufile.h"), Headers: list("cufile.h"),
		Library: "cufile", Plugins: list("cufile_rdma"), PluginsStayUnlinked: true,
	},
	{
		Name: "nvjpeg", Title: "nvJPEG", Archive: "libnvjpeg", Markers: list("nvjpeg.h"), Headers: list("nvjpeg.h"),
		VersionHeaders: list("nvjpeg.h"), VersionMacros: macros("NVJPEG_VER_"), Library: "nvjpeg", Suffix: mathSuffix,
	},
	{
		Name: "nvjpeg_static", Title: "Static nvJPEG", PartOf: "nvjpeg", Form: Static, Library: "nvjpeg_static",
		Needs: list("culibos cudart"),
	},
	{
		Name: "npp", Title: "NPP", Archive: "libnpp", Form: HeaderOnly, Markers: list("npp.h nppdefs.h"),
		Headers:        list("npp*.h"),
		VersionHeaders: list("npp.h"), VersionMacros: macros("NPP_VER_"), Needs: nppLibraries,
	},
}

// nppi is the one image library of CUDA 8, which later releases split.
var nppLibraries = list("nppc nppi nppial nppicc nppicom nppidei nppif nppig nppim nppist nppisu nppitc npps")

func withNPP(rows []*Component) []*Component {
	for _, library := range nppLibraries {
		rows = append(rows, &Component{
			Name: library, Title: "NPP's lib" + library, PartOf: "npp", Library: library, Suffix: mathSuffix,
		})
	}
	return rows
}

func macros(prefix string, parts ...string) []string {
	if len(parts) == 0 {
		parts = []string{"MAJOR", "MINOR", "PATCH"}
	}
	names := make([]string, len(parts))
	for i, part := range parts {
		names[i] = prefix + part
	}
	return names
}

func list(words string) []string { return strings.Fields(words) }
