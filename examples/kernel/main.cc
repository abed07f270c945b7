#include "common/gpu.h"
#include "kernel/saxpy.h"

int main() {
  std::printf("Built with CUDA %d.%d.\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
  if (!HaveGpu()) return 0;

  float* y = ToGpu<float>({10, 20, 30});
  Saxpy(3, 2, ToGpu<float>({1, 2, 3}), y);
  return Expect<float>(y, {12, 24, 36});
}
