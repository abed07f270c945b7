#include <dlfcn.h>

#include "cuda/cuda_config.h"

int main() { return dlopen("libcupti.so." TF_CUPTI_VERSION, RTLD_NOW) == nullptr; }
