__device__ int Callee(int x);

__global__ void Caller(int* x) { *x = Callee(*x); }

void Launch(int* x) { Caller<<<1, 1>>>(x); }
