#include "device_link/square.cuh"
#include "device_link/square_all.h"

__global__ void SquareKernel(int* values) { values[threadIdx.x] = Square(values[threadIdx.x]); }

void SquareAll(int n, int* values) { SquareKernel<<<1, n>>>(values); }
