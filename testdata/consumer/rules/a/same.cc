#ifndef __CUDACC__
#error A C++ source of a CUDA rule is CUDA.
#endif

int First() { return 1; }
