// Two compiles of this source go into one program. It has no external symbol, so only the module ID tells them apart.
#include "split/twice.h"

static __device__ int value = VALUE;

namespace {

struct Reader {
  __device__ int operator()() const { return value; }
};

}  // namespace

template <typename Function>
__global__ void Store(Function function, int* x) { *x = function(); }

static int Check() {
  int* x = ToGpu<int>({0});
  Store<<<1, 1>>>(Reader(), x);
  return Expect<int>(x, {VALUE});
}

static const bool is_registered = Register(Check);
