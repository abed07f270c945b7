#include <cuda_runtime_api.h>

#include <cstdio>

#include "cc_features/answer.h"
#include "cc_features/kernel.cuh"

int main() { std::printf("answer %d, CUDA %d, kernels in %ld\n", answer(), CUDART_VERSION, kernel_standard()); }
