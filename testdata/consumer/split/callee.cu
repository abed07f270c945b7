static __device__ int factor = 10;

__device__ int Scaled(int x) { return factor++ * x; }
