static __global__ void Fill(int* out) { *out = 1; }

const char* LAUNCH() {
  int* out = nullptr;
  cudaMalloc(&out, sizeof(int));
  Fill<<<1, 1>>>(out);
  return cudaGetErrorName(cudaGetLastError());
}
