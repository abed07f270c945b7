__device__ __noinline__ int Callee(int x) { return x + 1; }

__global__ void Unreferenced(int* x) { *x = 0; }
