__host__ __device__ inline int Value() { return 3; }
