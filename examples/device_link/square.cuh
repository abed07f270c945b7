#pragma once

__device__ int Square(int x);
