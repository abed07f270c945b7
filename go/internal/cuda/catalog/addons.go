package catalog

// addOns are the products that NVIDIA releases apart from the toolkit.
var addOns = []*Component{
	{
		Name: "cudnn", Title: "cuDNN", Origin: AddOn,
		Archive: "cudnn", Product: "cudnn", PinSetting: "HERMETIC_CUDNN_VERSION", PinBeatsPath: true,
		Markers: list("cudnn.h"), Headers: list("cudnn*.h"), VersionedHeaders: true,
		WindowsInstallDir: "NVIDIA/CUDNN/v*",
		VersionHeaders:    list("cudnn_version.h cudnn.h"),
		VersionMacros:     macros("CUDNN_", "MAJOR", "MINOR", "PATCHLEVEL"),
		PathSettings:      list("CUDNN_INSTALL_PATH"), VersionSetting: "TF_CUDNN_VERSION",
		Library: "cudnn", Suffix: ownSuffix, Opens: list("cublas nvrtc"), CudaVersionFunction: "cudnnGetCudartVersion",
		Plugins: list(`cudnn_graph cudnn_ops_infer cudnn_ops cudnn_cnn cudnn_adv cudnn_heuristic
			cudnn_engines_precompiled cudnn_engines_runtime_compiled cudnn_engines_tensor_ir cudnn_ops_train
			cudnn_cnn_infer cudnn_cnn_train cudnn_adv_infer cudnn_adv_train cudnn_*`),
		TensorFlow: TensorFlow{
			HeaderDirs: list("cudnn/include third_party/gpus/cudnn"), FileGroup: "cudnn-include", InCudaHeaders: true,
			ScriptArgument: "cudnn", ScriptParts: 1,
		},
	},
	{
		Name: "nccl", Title: "NCCL", Origin: AddOn, Markers: list("nccl.h"), Headers: list("nccl*.h nccl_device"),
		Archive: "nccl", Product: "nccl", PinSetting: "HERMETIC_NCCL_VERSION", LacksManifests: true,
		VersionHeaders: list("nccl.h"), VersionMacros: macros("NCCL_"),
		PathSettings:   list("NCCL_INSTALL_PATH NCCL_HDR_PATH"),
		VersionSetting: "TF_NCCL_VERSION",
		Library:        "nccl", Suffix: ownSuffix,
		TensorFlow: TensorFlow{HeaderDirs: list("third_party/nccl"), ScriptArgument: "nccl", ScriptParts: 1},
	},
	{
		Name: "tensorrt", Title: "TensorRT", Origin: AddOn, Markers: list("NvInfer.h NvInferVersion.h"),
		Archive: "tensorrt", Product: "tensorrt", PinSetting: "HERMETIC_TENSORRT_VERSION", LacksManifests: true,
		Headers:        list("NvInfer*.h NvOnnx*.h NvUtils.h"),
		VersionHeaders: list("NvInferVersion.h NvInfer.h"), VersionMacros: macros("NV_TENSORRT_"),
		PathSettings: list("TENSORRT_INSTALL_PATH"), VersionSetting: "TF_TENSORRT_VERSION",
		Library: "nvinfer", Suffix: ownSuffix, Opens: list("cudnn cublas"),
		Plugins: list("nvinfer_builder_resource nvinfer_builder_resource*"), PluginsStayUnlinked: true,
		InstallDirs: list("TensorRT*"), InWheel: "tensorrt_libs",
		TensorFlow: TensorFlow{HeaderDirs: list("third_party/tensorrt"), ScriptArgument: "tensorrt", ScriptParts: 3},
	},
	{
		Name: "tensorrt_plugin", Title: "TensorRT's plugin library", PartOf: "tensorrt", Origin: AddOn,
		Library: "nvinfer_plugin", Suffix: ownSuffix, Needs: list("tensorrt"),
	},
	{
		Name: "nvonnxparser", Title: "TensorRT's ONNX parser", PartOf: "tensorrt", Origin: AddOn,
		Library: "nvonnxparser", Suffix: ownSuffix, Needs: list("tensorrt"),
	},
	{
		Name: "nvshmem", Title: "NVSHMEM", Origin: AddOn, Markers: list("nvshmem.h"),
		Archive: "libnvshmem", Product: "nvshmem", PinSetting: "HERMETIC_NVSHMEM_VERSION",
		Headers:        list("nvshmem*.h bootstrap_device_host device device_host device_host_transport host non_abi"),
		DirsByMajor:    list("nvshmem_ nvshmem/"),
		VersionHeaders: list("non_abi/nvshmem_version.h nvshmem_version.h"),
		VersionMacros:  macros("NVSHMEM_VENDOR_", "MAJOR_VERSION", "MINOR_VERSION", "PATCH_VERSION"),
		PathSettings:   list("NVSHMEM_INSTALL_PATH"), VersionSetting: "TF_NVSHMEM_VERSION",
		Library: "nvshmem_host", Suffix: ownSuffix,
		// Most need libraries of the site's, such as MPI.
		Modules: list("nvshmem_bootstrap_*.so* nvshmem_transport_*.so*"), PluginsStayUnlinked: true,
		TensorFlow: TensorFlow{HeaderDirs: list("third_party/nvshmem")},
	},
	{
		Name: "nvshmem_device", Title: "NVSHMEM's device library", PartOf: "nvshmem", Origin: AddOn, Form: Static,
		Library: "nvshmem_device", Relocatable: true, Needs: list("nvshmem cudart"),
	},
	{
		Name: "nvshmem_bitcode", Title: "NVSHMEM's device library as LLVM bitcode", PartOf: "nvshmem", Origin: AddOn,
		Form: Bitcode, Library: "nvshmem_device",
	},
	{
		Name: "cutensor", Title: "cuTENSOR", Origin: AddOn, Markers: list("cutensor.h"),
		Archive: "libcutensor", Product: "cutensor", PinSetting: "HERMETIC_CUTENSOR_VERSION",
		Headers:        list("cutensor*.h cutensor cutensorMg.h cutensorMp"),
		DirsByMajor:    list("libcutensor/"),
		VersionHeaders: list("cutensor.h"), VersionMacros: macros("CUTENSOR_"),
		PathSettings: list("CUTENSOR_INSTALL_PATH"), VersionSetting: "TF_CUTENSOR_VERSION",
		Library: "cutensor", Suffix: ownSuffix, Opens: list("nvrtc"), CudaVersionFunction: "cutensorGetCudartVersion",
		InWheel: "cutensor/lib", WindowsInstallDir: "NVIDIA cuTENSOR/v*",
	},
	{
		Name: "cutensormg", Target: "cutensorMg", Title: "cuTENSOR for several GPUs", PartOf: "cutensor", Origin: AddOn,
		Library: "cutensorMg", Suffix: ownSuffix,
	},
	{
		Name: "cusparselt", Target: "cusparseLt", Title: "cuSPARSELt", Origin: AddOn, Markers: list("cusparseLt.h"),
		Archive: "libcusparse_lt", Product: "cusparselt", PinSetting: "HERMETIC_CUSPARSELT_VERSION",
		Headers: list("cusparseLt.h"), Includes: list("cusparse"),
		DirsByMajor:    list("libcusparseLt/"),
		VersionHeaders: list("cusparseLt.h"), VersionMacros: macros("CUSPARSELT_VER_"),
		PathSettings: list("CUSPARSELT_INSTALL_PATH"), VersionSetting: "TF_CUSPARSELT_VERSION",
		Library: "cusparseLt", Suffix: ownSuffix, Opens: list("nvrtc"), WindowsInstallDir: "NVIDIA cuSPARSELt/v*",
	},
	{
		Name: "cudss", Title: "cuDSS", Origin: AddOn, Markers: list("cudss.h"),
		Archive: "libcudss", Product: "cudss", PinSetting: "HERMETIC_CUDSS_VERSION",
		Headers:        list("cudss*.h cudss_distributed_interface.h cudss_threading_interface.h"),
		DirsByMajor:    list("libcudss/"),
		VersionHeaders: list("cudss.h"), VersionMacros: macros("CUDSS_VERSION_"),
		PathSettings: list("CUDSS_INSTALL_PATH"), VersionSetting: "TF_CUDSS_VERSION",
		Library: "cudss", Suffix: ownSuffix, Plugins: list("cudss_*"), PluginsStayUnlinked: true,
		InWheel: "nvidia/cu12/lib", WindowsInstallDir: "NVIDIA cuDSS/v*",
	},
	{
		Name: Compat, Title: "NVIDIA's compatibility driver", Origin: AddOn, Form: CarriedDriver,
		Archive: "cuda_compat", Product: "nvidia-driver", PinSetting: "HERMETIC_CUDA_UMD_VERSION",
		PathSettings: list("CUDA_COMPAT_INSTALL_PATH"),
		Library:      "cuda", Plugins: list("nvidia-gpucomp nvidia-nvvm nvidia-nvvm70 nvidia-ptxjitcompiler"),
	},
}
