#include <cufft.h>

int main() {
  int major = 0;
  return cufftGetProperty(MAJOR_VERSION, &major) != 0 || major != CUFFT_VER_MAJOR;
}
