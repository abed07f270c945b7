#include "cc_features/kernel.cuh"

__global__ void write_lane(int* out) { *out = lane(); }

long kernel_standard() { return __cplusplus; }
