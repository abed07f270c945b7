#pragma once

template <typename F>
__global__ void Call(F f) { f(); }

inline void Launch(int* out) {
  Call<<<1, 1>>>([=] __device__() { *out = 1; });
}
