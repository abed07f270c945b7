#include <cuda.h>

int Init() { return cuInit(0); }
