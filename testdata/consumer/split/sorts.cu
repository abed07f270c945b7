// Thrust has the list of all architectures in its kernels' names.
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "common/gpu.h"

int main() {
  if (!HaveGpu()) return 0;
  int* values = ToGpu<int>({3, 1, 2});
  thrust::sort(thrust::device, values, values + 3);
  return Expect<int>(values, {1, 2, 3});
}
