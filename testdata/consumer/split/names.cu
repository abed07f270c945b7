// Host code finds each of these by a name that the compiler invents.
#include "common/gpu.h"

#ifdef WITH_CALLEE
__device__ int Scaled(int x);
#else
static __device__ int Scaled(int x) { return 10 * x; }
#endif

static __device__ int offset;

// With rdc, clang 19 needs the host's first use to come before the device's.
void SetOffset(int value) { CHECK(cudaMemcpyToSymbol(offset, &value, sizeof value)); }

namespace {

__global__ void AddOffset(int* x) { *x = Scaled(*x) + offset; }

template <typename Function>
__global__ void Apply(Function function, int* x) { *x = function(*x); }

}  // namespace

int main() {
  if (!HaveGpu()) return 0;
  const int three = 3;
  int* x = ToGpu<int>({4});
  SetOffset(three);
  AddOffset<<<1, 1>>>(x);
  Apply<<<1, 1>>>([=] __device__(int value) { return value * three; }, x);
  return Expect<int>(x, {129});
}
