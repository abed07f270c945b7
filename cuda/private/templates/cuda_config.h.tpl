#ifndef CUDA_CUDA_CONFIG_H_
#define CUDA_CUDA_CONFIG_H_

#define TF_CUDA_VERSION "%{cuda_version}"
#define TF_CUDA_TOOLKIT_PATH "%{cuda_toolkit_path}"
#define TF_CUDA_COMPUTE_CAPABILITIES %{cuda_compute_capabilities}
#define TF_CUDA_CAPABILITIES %{cuda_capability_versions}

// These are the suffixes of the file names by which the libraries are loaded. They are not release numbers.
#define TF_CUDART_VERSION "%{cudart_version}"
#define TF_CUPTI_VERSION "%{cupti_version}"
#define TF_CUBLAS_VERSION "%{cublas_version}"
#define TF_CUFFT_VERSION "%{cufft_version}"
#define TF_CURAND_VERSION "%{curand_version}"
#define TF_CUSOLVER_VERSION "%{cusolver_version}"
#define TF_CUSPARSE_VERSION "%{cusparse_version}"
#define TF_CUDNN_VERSION "%{cudnn_version}"

#endif  // CUDA_CUDA_CONFIG_H_
