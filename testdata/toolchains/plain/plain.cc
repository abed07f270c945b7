#include <iostream>
#include <vector>

#if __has_include(<only_in_sysroot.h>)
#include <only_in_sysroot.h>
#else
#define ONLY_IN_SYSROOT 0
#endif

extern "C" int from_c();

int main() {
  const std::vector<long> facts = {FROM_TOOLCHAIN, from_c(), __cplusplus, ONLY_IN_SYSROOT};
  std::cout << "c++=" << facts[0] << " c=" << facts[1] << " standard=" << facts[2] << " sysroot=" << facts[3] << "\n";
}
