#include "device_link/square.cuh"

__device__ int Square(int x) { return x * x; }
