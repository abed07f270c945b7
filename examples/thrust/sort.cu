#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "common/gpu.h"

int main() {
  if (!HaveGpu()) return 0;

  int* values = ToGpu<int>({3, 1, 4, 1, 5});
  thrust::sort(thrust::device, values, values + 5);
  return Expect<int>(values, {1, 1, 3, 4, 5});
}
