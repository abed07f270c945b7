#include "sycl/square.h"

#include <sycl/sycl.hpp>

void SquareAll(std::vector<int>& values) {
  sycl::buffer buffer(values);
  sycl::queue().submit([&](sycl::handler& handler) {
    sycl::accessor data(buffer, handler);
    handler.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { data[i] *= data[i]; });
  });
}
