#include <cublas_v2.h>

#include "common/gpu.h"

int main() {
  int major = 0;
  CHECK(cublasGetProperty(MAJOR_VERSION, &major));
  std::printf("Loaded cuBLAS %d.\n", major);
  if (!HaveGpu()) return 0;

  cublasHandle_t cublas;
  CHECK(cublasCreate(&cublas));
  CHECK(cublasSetPointerMode(cublas, CUBLAS_POINTER_MODE_DEVICE));
  float* product = ToGpu<float>({0});
  CHECK(cublasSdot(cublas, 3, ToGpu<float>({1, 2, 3}), 1, ToGpu<float>({4, 5, 6}), 1, product));
  return Expect<float>(product, {32});
}
