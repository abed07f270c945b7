#pragma once

#include <vector>

// Squares each value on the default SYCL device.
void SquareAll(std::vector<int>& values);
