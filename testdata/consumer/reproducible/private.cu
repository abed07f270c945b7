#include <cuda_fp16.h>

#include <cassert>

namespace {
__device__ int anonymous;
__global__ void Anonymous(int* out) { *out = anonymous++; }
}  // namespace

static __device__ int counter;
static __global__ void Static(int* out) {
  assert(out != nullptr);
  *out = counter++;
}

int main() {
  Anonymous<<<1, 1>>>(nullptr);
  Static<<<1, 1>>>(nullptr);
}
