#include <cstdio>

__global__ void Increment(int* value) { ++*value; }

int main() {
  Increment<<<1, 1>>>(nullptr);
  std::printf("runtime %d\n", CUDART_VERSION);
}
