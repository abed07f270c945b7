#include <cstdio>

#include "rules/private.cuh"

int main() {
#ifdef __CUDACC__
  std::printf("compiled as CUDA, %d\n", PRIVATE);
#else
  std::printf("compiled as C++, %d\n", PRIVATE);
#endif
}
