// Tests edit the lines that say so.
int OnHost() { return 1; /* host */ }

namespace {
__global__ void Scale(float* x) { x[threadIdx.x] *= 2; /* device */ }
}  // namespace

void Launch(float* x) { Scale<<<1, 32>>>(x); }
