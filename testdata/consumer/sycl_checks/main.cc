#include <cstdio>

#ifdef SYCL_LANGUAGE_VERSION
#error Code that does not use SYCL got a device pass.
#endif

extern "C" int Plain();
int TwiceOnDevice(int x, int overflow);

int main(int argc, char**) {
  const int result = TwiceOnDevice(Plain(), argc - 1);
  std::printf("the device says %d\n", result);
  return result != 80;
}
