#include <cudnn.h>

#include "common/gpu.h"

int main() {
  std::printf("Loaded cuDNN %zu.\n", cudnnGetVersion());
  if (!HaveGpu()) return 0;

  cudnnHandle_t cudnn;
  cudnnTensorDescriptor_t shape;
  cudnnActivationDescriptor_t relu;
  CHECK(cudnnCreate(&cudnn));
  CHECK(cudnnCreateTensorDescriptor(&shape));
  CHECK(cudnnSetTensor4dDescriptor(shape, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, 1, 1, 4));
  CHECK(cudnnCreateActivationDescriptor(&relu));
  CHECK(cudnnSetActivationDescriptor(relu, CUDNN_ACTIVATION_RELU, CUDNN_NOT_PROPAGATE_NAN, 0));

  const float one = 1, zero = 0;
  float* values = ToGpu<float>({-2, -1, 1, 2});
  CHECK(cudnnActivationForward(cudnn, relu, &one, shape, values, &zero, shape, values));
  return Expect<float>(values, {0, 0, 1, 2});
}
