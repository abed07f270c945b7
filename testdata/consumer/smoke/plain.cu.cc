__global__ void Clear(int* out) { *out = 0; }

void LaunchPlain(int* out) { Clear<<<1, 1>>>(out); }
