// No warning has cause in this source, which has most things that make nvcc generate host code.
#include <string>

namespace inner {
__device__ int counter;
__constant__ float table[4];

template <class T>
__global__ void Fill(T* out, int value) {
  *out = static_cast<T>(value + counter);
}
}  // namespace inner

__global__ void Plain(int* out);
__global__ void Plain(int* out) { *out = 1; }

template <class F>
__global__ void Run(F function) {
  function();
}

int main() {
  float* out = nullptr;
  inner::Fill<<<1, 1>>>(out, 3);
  Plain<<<1, 1>>>(nullptr);
  Run<<<1, 1>>>([=] __device__ { *out = 1; });
#ifdef EXTENSION
  int count = out == nullptr;
  int variable_length[count + 1];
  variable_length[0] = 0;
  return variable_length[0];
#endif
}
