#include <only_in_sysroot.h>

#include <vector>

__global__ void Nothing() {}
