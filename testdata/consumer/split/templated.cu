// The stub of a kernel template has line markers. Tests edit the lines that say so.
using Number = float;

__host__ __device__ inline Number Shared() { return 1; /* shared */ }

template <typename T>
__global__ void Scale(T* x) { x[threadIdx.x] *= Shared(); /* device */ }

Number Launch(Number* x) {
  Scale<<<1, 32>>>(x);
  return Shared() + 1; /* host */
}
