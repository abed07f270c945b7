__global__ void Typed(TYPE* out) { *out = 1; }

void LaunchTyped(TYPE* out) { Typed<<<1, 1>>>(out); }
