package catalog

import (
	"slices"
	"strings"
)

// CorePatterns match the runtime's headers in an include directory that other packages share, such as /usr/include.
var CorePatterns = list("cuda_*.h cuda_*.hpp cuda[A-Z]*.h sm_[0-9]*.h sm_[0-9]*.hpp")

// KnownHeaders are the entries of CUDA's include directories, from release 8.0 on.
// In a directory that is too large to list, each is looked up by name. The list must stay sorted.
var KnownHeaders = list(`
	NvInfer.h NvInferImpl.h NvInferLegacyDims.h NvInferPlugin.h NvInferPluginBase.h NvInferPluginUtils.h
	NvInferRuntime.h NvInferRuntimeBase.h NvInferRuntimeCommon.h NvInferRuntimePlugin.h NvInferVersion.h NvOnnxConfig.h
	NvOnnxParser.h NvUtils.h Openacc Openmp builtin_types.h channel_descriptor.h common_functions.h cooperative_groups
	cooperative_groups.h cooperative_groups_helpers.h crt cuComplex.h cub cublas.h cublasLt.h cublasXt.h cublas_api.h
	cublas_v2.h cuda cuda.h cudaEGL.h cudaEGLTypedefs.h cudaGL.h cudaGLTypedefs.h cudaProfiler.h cudaProfilerTypedefs.h
	cudaTypedefs.h cudaVDPAU.h cudaVDPAUTypedefs.h cuda_awbarrier.h cuda_awbarrier_helpers.h cuda_awbarrier_primitives.h
	cuda_bf16.h cuda_bf16.hpp cuda_device_runtime_api.h cuda_egl_interop.h cuda_fp16.h cuda_fp16.hpp cuda_fp4.h
	cuda_fp4.hpp cuda_fp6.h cuda_fp6.hpp cuda_fp8.h cuda_fp8.hpp cuda_gl_interop.h cuda_occupancy.h cuda_pipeline.h
	cuda_pipeline_helpers.h cuda_pipeline_primitives.h cuda_profiler_api.h cuda_runtime.h cuda_runtime_api.h
	cuda_stdint.h cuda_surface_types.h cuda_texture_types.h cuda_vdpau_interop.h cudalibxt.h cudart_platform.h cudnn.h
	cudnn_adv.h cudnn_adv_infer.h cudnn_adv_train.h cudnn_backend.h cudnn_cnn.h cudnn_cnn_infer.h cudnn_cnn_train.h
	cudnn_graph.h cudnn_ops.h cudnn_ops_infer.h cudnn_ops_train.h cudnn_version.h cufft.h cufftXt.h cufft_device.h
	cufftw.h cufile.h cupti.h cupti_activity.h cupti_activity_deprecated.h cupti_callbacks.h cupti_checkpoint.h
	cupti_common.h cupti_driver_cbid.h cupti_events.h cupti_metrics.h cupti_nvtx_cbid.h cupti_pcsampling.h
	cupti_pcsampling_util.h cupti_pmsampling.h cupti_profiler_host.h cupti_profiler_target.h cupti_range_profiler.h
	cupti_result.h cupti_runtime_cbid.h cupti_sass_metrics.h cupti_target.h cupti_version.h curand.h curand_discrete.h
	curand_discrete2.h curand_globals.h curand_kernel.h curand_lognormal.h curand_mrg32k3a.h curand_mtgp32.h
	curand_mtgp32_host.h curand_mtgp32_kernel.h curand_mtgp32dc_p_11213.h curand_normal.h curand_normal_static.h
	curand_philox4x32_x.h curand_poisson.h curand_precalc.h curand_uniform.h cusolverDn.h cusolverMg.h cusolverRf.h
	cusolverSp.h cusolverSp_LOWLEVEL_PREVIEW.h cusolver_common.h cusparse.h cusparse_v2.h device_atomic_functions.h
	device_atomic_functions.hpp device_double_functions.h device_double_functions.hpp device_functions.h
	device_functions.hpp device_functions_decls.h device_launch_parameters.h device_types.h driver_functions.h
	driver_types.h dynlink_cuda.h fatBinaryCtl.h fatbinary.h fatbinary_section.h generated_cudaGL_meta.h
	generated_cudaVDPAU_meta.h generated_cuda_gl_interop_meta.h generated_cuda_meta.h generated_cuda_runtime_api_meta.h
	generated_cuda_vdpau_interop_meta.h generated_cudart_removed_meta.h generated_nvtx_meta.h host_config.h
	host_defines.h library_types.h math_constants.h math_functions.h math_functions.hpp math_functions_dbl_ptx3.h
	math_functions_dbl_ptx3.hpp mma.h nccl.h nccl_device nccl_device.h nccl_device_wrapper.h nccl_net.h npp.h nppcore.h
	nppdefs.h nppi.h nppi_arithmetic_and_logical_operations.h nppi_color_conversion.h nppi_compression_functions.h
	nppi_computer_vision.h nppi_data_exchange_and_initialization.h nppi_filtering_functions.h nppi_geometry_transforms.h
	nppi_linear_transforms.h nppi_morphological_operations.h nppi_statistics_functions.h nppi_support_functions.h
	nppi_threshold_and_compare_operations.h npps.h npps_arithmetic_and_logical_operations.h npps_conversion_functions.h
	npps_filtering_functions.h npps_initialization.h npps_statistics_functions.h npps_support_functions.h nppversion.h
	nv nvFatbin.h nvJitLink.h nvPTXCompiler.h nvToolsExt.h nvToolsExtCuda.h nvToolsExtCudaRt.h nvToolsExtMeta.h
	nvToolsExtOpenCL.h nvToolsExtSync.h nv_decode.h nvblas.h nvfunctional nvjpeg.h nvml.h nvperf_common.h
	nvperf_cuda_host.h nvperf_host.h nvperf_target.h nvrtc.h nvsandboxutils.h nvsandboxutils_loader.h nvtx3 nvvm.h
	sm_20_atomic_functions.h sm_20_atomic_functions.hpp sm_20_intrinsics.h sm_20_intrinsics.hpp sm_30_intrinsics.h
	sm_30_intrinsics.hpp sm_32_atomic_functions.h sm_32_atomic_functions.hpp sm_32_intrinsics.h sm_32_intrinsics.hpp
	sm_35_atomic_functions.h sm_35_intrinsics.h sm_60_atomic_functions.h sm_60_atomic_functions.hpp sm_61_intrinsics.h
	sm_61_intrinsics.hpp surface_functions.h surface_functions.hpp surface_indirect_functions.h
	surface_indirect_functions.hpp surface_types.h texture_fetch_functions.h texture_fetch_functions.hpp
	texture_indirect_functions.h texture_indirect_functions.hpp texture_types.h thrust vector_functions.h
	vector_functions.hpp vector_types.h
`)

// LikelyHeaders returns the names to look up in a directory that is too large to list: the row's KnownHeaders, and
// the row's own names that have no wildcard.
func (c *Component) LikelyHeaders(match func(pattern, name string) bool) []string {
	var names []string
	for _, header := range slices.Concat(KnownHeaders, c.Markers, c.VersionHeaders, c.Headers) {
		entry, _, _ := strings.Cut(header, "/")
		if !IsPattern(entry) && !slices.Contains(names, entry) && OwnerOf(entry, match) == c {
			names = append(names, entry)
		}
	}
	return names
}
