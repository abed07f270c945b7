#include <cstdio>

#include "sycl/square.h"

int main() {
  std::vector<int> values = {1, 2, 3};
  SquareAll(values);
  const bool correct = values == std::vector<int>{1, 4, 9};
  std::puts(correct ? "The device's result is correct." : "The device's result is WRONG.");
  return correct ? 0 : 1;
}
