// Takes minutes to compile, so that a test can interrupt it.
template <int N>
__device__ __forceinline__ float Grow(float x) { return sinf(Grow<N - 1>(x)) * Grow<N - 1>(x + N); }
template <>
__device__ __forceinline__ float Grow<0>(float x) { return cosf(x); }

__global__ void Slow(float* x) { *x = Grow<15>(*x); }
