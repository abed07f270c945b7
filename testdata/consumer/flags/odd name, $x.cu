__global__ void Odd() {}
