// Plain C functions, which Python calls through ctypes.
namespace {

__global__ void Square(float* values) { values[threadIdx.x] *= values[threadIdx.x]; }

}  // namespace

// Squares up to 1,024 values in place, and returns the name of CUDA's status.
extern "C" const char* square(float* values, int count) {
  float* on_gpu = nullptr;
  const size_t size = count * sizeof(float);
  const cudaError_t status = cudaMalloc(&on_gpu, size);
  if (status != cudaSuccess) return cudaGetErrorName(status);
  cudaMemcpy(on_gpu, values, size, cudaMemcpyHostToDevice);
  Square<<<1, count>>>(on_gpu);
  cudaMemcpy(values, on_gpu, size, cudaMemcpyDeviceToHost);
  cudaFree(on_gpu);
  return cudaGetErrorName(cudaGetLastError());
}
