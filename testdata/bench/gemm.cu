// A half-precision GEMM on Ampere's tensor cores, and a kernel that scales its result.
#include <cutlass/epilogue/thread/linear_combination_relu.h>
#include <cutlass/gemm/device/gemm.h>

using Half = cutlass::half_t;
using Gemm = cutlass::gemm::device::Gemm<
    Half, cutlass::layout::RowMajor, Half, cutlass::layout::ColumnMajor, float, cutlass::layout::RowMajor, float,
    cutlass::arch::OpClassTensorOp, cutlass::arch::Sm80, cutlass::gemm::GemmShape<128, 256, 64>,
    cutlass::gemm::GemmShape<64, 64, 64>, cutlass::gemm::GemmShape<16, 8, 16>,
    cutlass::epilogue::thread::LinearCombinationRelu<float, 4, float, float>>;

__host__ __device__ float Bias() { return 1; /* shared */ }

__global__ void Scale(float* c) { c[blockIdx.x * blockDim.x + threadIdx.x] *= Bias() + 1; /* kernel */ }

int Multiply(int m, int n, int k, const Half* a, const Half* b, float* c) {
  if (Gemm()({{m, n, k}, {a, k}, {b, k}, {c, n}, {c, n}, {1, Bias()}}) != cutlass::Status::kSuccess) return -1;
  Scale<<<m, n>>>(c);
  return 1; /* host */
}
