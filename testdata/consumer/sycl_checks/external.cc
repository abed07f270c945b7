#include <sycl/sycl.hpp>

SYCL_EXTERNAL int Twice(int x) { return 2 * x; }
