#ifdef __CUDA_ARCH__
#include "smoke/device_only.h"
#else
#define DEVICE_ONLY_VALUE 0
#endif

__global__ void Store(int* out) { *out = DEVICE_ONLY_VALUE; }

const char* KernelCompiler() {
#ifdef __NVCC__
  return "nvcc";
#else
  return "clang";
#endif
}

void Launch(int* out) { Store<<<1, 1>>>(out); }
