// A PyTorch operator that adds a bias and applies SiLU, for each floating-point type.
#include <torch/all.h>
#include <torch/library.h>

__host__ __device__ float Steepness() { return 1; /* shared */ }

template <typename T>
__global__ void BiasSilu(const T* input, const T* bias, T* output, int64_t width) {
  const int64_t i = blockIdx.x * width + threadIdx.x;
  const float x = static_cast<float>(input[i]) + static_cast<float>(bias[threadIdx.x]);
  output[i] = x / (expf(-Steepness() * x) + 1); /* kernel */
}

torch::Tensor bias_silu(const torch::Tensor& input, const torch::Tensor& bias) {
  TORCH_CHECK(input.is_cuda() && input.is_contiguous() && bias.numel() == input.size(-1) && Steepness() > 0);
  TORCH_CHECK(input.dim() > 1); /* host */
  torch::Tensor output = torch::empty_like(input);
  AT_DISPATCH_FLOATING_TYPES_AND2(at::kHalf, at::kBFloat16, input.scalar_type(), "bias_silu", [&] {
    BiasSilu<<<input.numel() / bias.numel(), bias.numel()>>>(input.data_ptr<scalar_t>(), bias.data_ptr<scalar_t>(),
                                                             output.data_ptr<scalar_t>(), bias.numel());
  });
  return output;
}

TORCH_LIBRARY(bench, library) { library.def("bias_silu", bias_silu); }
