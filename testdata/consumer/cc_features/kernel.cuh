#pragma once

#include <cuda_runtime.h>

long kernel_standard();

#ifdef __CUDACC__
__device__ inline int lane() { return threadIdx.x % 32; }
#endif
