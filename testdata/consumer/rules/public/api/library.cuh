__host__ __device__ inline int Twice(int x) { return 2 * x; }

int Sum();
