#include <cuda.h>

#include "common/gpu.h"

int main(int argc, char** argv) {
  if (argc != 2) return std::puts("Usage: driver_api FILE.ptx"), 2;
  if (!HaveGpu()) return 0;

  int* values = ToGpu<int>({1, 2, 3});  // This also makes the runtime's context current.
  CUmodule module;
  CUfunction negate;
  CHECK(cuModuleLoad(&module, argv[1]));
  CHECK(cuModuleGetFunction(&negate, module, "Negate"));
  void* arguments[] = {&values};
  CHECK(cuLaunchKernel(negate, 1, 1, 1, 3, 1, 1, 0, nullptr, arguments, nullptr));
  return Expect<int>(values, {-1, -2, -3});
}
