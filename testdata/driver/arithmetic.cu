// One kernel for each operation whose rounding a flag changes. With a GPU, the program prints a digest of the results.
#include <cstdint>
#include <cstdio>
#include <cstring>

#define OPERATIONS(F)                     \
  F(kahan, ((a + b) - a) - b)             \
  F(is_nan, a != a ? 1.0f : 0.0f)         \
  F(divide, a / b)                        \
  F(reciprocal, 1.0f / a)                 \
  F(divide_by_call, fdividef(a, b))       \
  F(root, sqrtf(a))                       \
  F(multiply_add, a * b + a)              \
  F(divide_doubles, float(a / (b + 0.1))) \
  F(sine, sinf(a))                        \
  F(cosine, cosf(a))                      \
  F(tangent, tanf(a))                     \
  F(hyperbolic_tangent, tanhf(a))         \
  F(exponential, expf(a))                 \
  F(power_of_ten, exp10f(a))              \
  F(logarithm, logf(a))                   \
  F(binary_logarithm, log2f(a))           \
  F(decimal_logarithm, log10f(a))         \
  F(power, powf(a, b))

#define DEFINE_KERNEL(name, expression)                          \
  extern "C" __global__ void name(const float* in, float* out) { \
    const int i = blockIdx.x * blockDim.x + threadIdx.x;         \
    const float a = in[2 * i], b = in[2 * i + 1];                \
    out[i] = (expression);                                       \
    (void)b;                                                     \
  }
OPERATIONS(DEFINE_KERNEL)

constexpr int kBlocks = 256, kThreads = 256, kCount = kBlocks * kThreads;

static void Report(const char* name, const float* out) {
  uint32_t digest = 0;
  for (int i = 0; i < kCount; ++i) {
    uint32_t bits = 0;
    std::memcpy(&bits, &out[i], sizeof bits);
    digest = digest * 31 + bits;
  }
  std::printf("%s %08x\n", name, digest);
}

int main() {
  float *in, *out;
  if (cudaMallocManaged(&in, 2 * kCount * sizeof(float)) || cudaMallocManaged(&out, kCount * sizeof(float))) {
    std::puts("no GPU");
    return 0;
  }
  // Every other pair is any bits, with denormals and NaN among them. The rest are between 0.5 and 2.
  uint32_t state = 1;
  for (int i = 0; i < 2 * kCount; ++i) {
    state = state * 1664525 + 1013904223;
    const uint32_t bits = i % 4 < 2 ? state : 0x3f000000 | state >> 8;
    std::memcpy(&in[i], &bits, sizeof bits);
  }
#define RUN(name, expression)            \
  name<<<kBlocks, kThreads>>>(in, out);  \
  if (cudaDeviceSynchronize()) return 1; \
  Report(#name, out);
  OPERATIONS(RUN)
}
