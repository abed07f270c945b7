// Preloaded in place of the CUDA runtime, it prints the kernels that a process registers. That needs no GPU.
#include <stdio.h>

static void* handle;

void** __cudaRegisterFatBinary(void* image) { return &handle; }
void __cudaRegisterFatBinaryEnd(void** image) {}
void __cudaUnregisterFatBinary(void** image) {}
void __cudaRegisterFunction(void** image, const char* host, char* name) { printf("registered %s\n", name); }
