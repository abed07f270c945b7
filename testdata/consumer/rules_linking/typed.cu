__global__ void Typed(TYPE* out) { *out = 1; }

// nvlink leaves out a kernel that no host code names.
void LaunchTyped(TYPE* out) { Typed<<<1, 1>>>(out); }
