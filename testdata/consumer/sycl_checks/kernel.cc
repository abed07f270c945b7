#include <sycl/sycl.hpp>

#include <cstdio>

SYCL_EXTERNAL int Twice(int x);

int TwiceOnDevice(int x, int overflow) {
#ifdef TENSORFLOW_SYCL_NO_DOUBLE
  std::puts("without doubles");
#endif
  volatile int* planted = new int[1];
  planted[overflow] = 0;
  delete[] planted;

  sycl::queue queue;
  int* value = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *value = Twice(x); }).wait();
  return *value;
}
