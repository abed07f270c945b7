// The best case for a split compile: 85% of this source's time is in ptxas, which an edit of host code does not rerun.
__host__ __device__ double Offset() { return 1; /* shared */ }

template <int Variant>
__global__ void Mix(double* values) {
  double own[48];
#pragma unroll
  for (int i = 0; i < 48; ++i) own[i] = values[threadIdx.x + 32 * i] + Offset() + 1; /* kernel */
#pragma unroll
  for (int step = 0; step < 7; ++step) {
#pragma unroll
    for (int i = 0; i < 48; ++i) own[i] = own[(i + step + Variant) % 48] / own[(7 * i + 1) % 48] + sqrt(own[i]);
  }
#pragma unroll
  for (int i = 0; i < 48; ++i) values[threadIdx.x + 32 * i] = own[i];
}

int Launch(double* values) {
  Mix<1><<<1, 32>>>(values);
  Mix<2><<<1, 32>>>(values);
  Mix<3><<<1, 32>>>(values);
  return 1; /* host */
}
