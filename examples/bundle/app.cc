// Uses three libraries that each open others at run time.
#include <cublas_v2.h>
#include <cudnn.h>
#include <nvrtc.h>

#include "common/gpu.h"

namespace {

void CompileAKernel() {
  nvrtcProgram program;
  CHECK(nvrtcCreateProgram(&program, "__global__ void Fill(int* x) { *x = 1; }", "fill.cu", 0, nullptr, nullptr));
  CHECK(nvrtcCompileProgram(program, 0, nullptr));
  std::puts("NVRTC compiled a kernel.");
}

cudnnTensorDescriptor_t RowOf(int length) {
  cudnnTensorDescriptor_t row;
  CHECK(cudnnCreateTensorDescriptor(&row));
  CHECK(cudnnSetTensor4dDescriptor(row, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, 1, length));
  return row;
}

// Adds each of four values to the next.
float* SumsOfNeighbours(const float* values) {
  cudnnHandle_t cudnn;
  cudnnFilterDescriptor_t filter;
  cudnnConvolutionDescriptor_t convolution;
  CHECK(cudnnCreate(&cudnn));
  CHECK(cudnnCreateFilterDescriptor(&filter));
  CHECK(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 1, 1, 1, 2));
  CHECK(cudnnCreateConvolutionDescriptor(&convolution));
  CHECK(cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CONVOLUTION, CUDNN_DATA_FLOAT));

  const float one = 1, zero = 0;
  float* sums = ToGpu<float>({0, 0, 0});
  CHECK(cudnnConvolutionForward(cudnn, &one, RowOf(4), values, filter, ToGpu<float>({1, 1}), convolution,
                                CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr, 0, &zero, RowOf(3), sums));
  return sums;
}

}  // namespace

int main() {
  int cublas_major = 0;
  CHECK(cublasGetProperty(MAJOR_VERSION, &cublas_major));
  RowOf(1);  // cuDNN opens its other libraries at the first such call.
  std::printf("Loaded cuBLAS %d and cuDNN %zu.\n", cublas_major, cudnnGetVersion());
  CompileAKernel();
  if (!HaveGpu()) return 0;

  cublasHandle_t cublas;
  CHECK(cublasCreate(&cublas));
  const float ten = 10;
  float* sums = SumsOfNeighbours(ToGpu<float>({1, 2, 3, 4}));
  CHECK(cublasSscal(cublas, 3, &ten, sums, 1));
  return Expect<float>(sums, {30, 50, 70});
}
