#include <cstdio>

// Both passes evaluate this.
static_assert(FROM_TOOLCHAIN == 7 && __cplusplus >= 202002L);

template <typename T>
  requires(sizeof(T) == 4)
__global__ void Store(T* out) {
  *out = FROM_TOOLCHAIN * 1111111;
}

extern "C" int FromC();

int main() {
  Store<int><<<1, 1>>>(nullptr);
#ifdef __NVCC__
  std::printf("kernels by nvcc, ");
#else
  std::printf("kernels by clang, ");
#endif
  std::printf("the toolchain says %d, C says %d\n", FROM_TOOLCHAIN, FromC());
}
