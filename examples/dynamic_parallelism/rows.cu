#include "common/gpu.h"

__global__ void FillRow(int* row, int value) { row[threadIdx.x] = value; }

__global__ void FillTable(int* table) { FillRow<<<1, 2>>>(table + 2 * threadIdx.x, threadIdx.x + 1); }

int main() {
  if (!HaveGpu()) return 0;

  int* table = ToGpu<int>({0, 0, 0, 0, 0, 0});
  FillTable<<<1, 3>>>(table);
  return Expect<int>(table, {1, 1, 2, 2, 3, 3});
}
