extern "C" __global__ void Negate(int* values) { values[threadIdx.x] = -values[threadIdx.x]; }
