constexpr int Twice(int x) { return 2 * x; }

__global__ void Double(int* x) { *x = Twice(*x); }
