extern "C" __global__ void Standalone(int* x) { *x = VALUE; }
