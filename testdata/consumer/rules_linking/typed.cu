__global__ void Typed(TYPE* out) { *out = 1; }
