#include "common/gpu.h"
#include "device_link/square_all.h"

int main() {
  if (!HaveGpu()) return 0;

  int* values = ToGpu<int>({1, 2, 3});
  SquareAll(3, values);
  return Expect<int>(values, {1, 4, 9});
}
