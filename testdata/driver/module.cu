// Compiled many times, with another NAME each time. All but `common` call its device function.
#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)

#ifdef IS_COMMON
__device__ int Common(int x) { return x + 1; }
#else
__device__ int Common(int x);
#endif

extern "C" __global__ void JOIN(kernel_, NAME)(int* out) { *out = Common(1); }

extern "C" int JOIN(launch_, NAME)(int* out) {
  JOIN(kernel_, NAME)<<<1, 1>>>(out);
  return cudaGetLastError();
}
