// Sorts values by key with Thrust, after a kernel has made the keys.
#include <thrust/device_vector.h>
#include <thrust/sort.h>

__host__ __device__ unsigned Salt() { return 1; /* shared */ }

__global__ void Hash(unsigned* keys) { keys[threadIdx.x] = threadIdx.x * 2654435761u + Salt() + 1; /* kernel */ }

int Shuffle(thrust::device_vector<float>& values) {
  thrust::device_vector<unsigned> keys(values.size(), Salt());
  Hash<<<1, values.size()>>>(keys.data().get());
  thrust::sort_by_key(keys.begin(), keys.end(), values.begin());
  return 1; /* host */
}
