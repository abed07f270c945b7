__global__ void clear(int* out) { *out = 0; }
