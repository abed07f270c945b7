#include <cstdio>

#include "cuda/cuda_config.h"
#include "third_party/gpus/cuda/include/cuda.h"

int main() { std::printf("[%s] [%s] [%s]\n", TF_CUDA_VERSION, TF_CUDART_VERSION, TF_CUDA_TOOLKIT_PATH); }
