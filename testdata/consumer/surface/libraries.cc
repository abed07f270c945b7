#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <dlfcn.h>
#include <nccl.h>
#include <nvJitLink.h>
#include <nvrtc.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdio>

#include "some/prefix/prefixed.h"
#include "third_party/gpus/cuda/cuda_config.h"

#define EXPECT(condition) \
  if (!(condition)) return std::printf("failed: %s\n", #condition)

int main() {
  int v = 0;
  unsigned major = 0, minor = 0;
  EXPECT(GOOGLE_CUDA && PREFIXED);
  EXPECT(cufftGetProperty(MAJOR_VERSION, &v) == 0 && v == CUFFT_VER_MAJOR);
  EXPECT(curandGetProperty(MAJOR_VERSION, &v) == 0 && v == CURAND_VER_MAJOR);
  EXPECT(cusolverGetProperty(MAJOR_VERSION, &v) == 0 && v == CUSOLVER_VER_MAJOR);
  EXPECT(cusparseGetProperty(MAJOR_VERSION, &v) == 0 && v == CUSPARSE_VER_MAJOR);
  EXPECT(ncclGetVersion(&v) == 0 && v == NCCL_VERSION_CODE);
  EXPECT(nvJitLinkVersion(&major, &minor) == 0 && major == CUDART_VERSION / 1000);
  nvtxMarkA("mark");

  // NVRTC opens its built-in headers' library only when it compiles.
  nvrtcProgram program;
  EXPECT(nvrtcCreateProgram(&program, "__global__ void k() {}", "k.cu", 0, nullptr, nullptr) == 0);
  EXPECT(nvrtcCompileProgram(program, 0, nullptr) == 0);

  EXPECT(dlopen("libcupti.so." TF_CUPTI_VERSION, RTLD_NOW));
  EXPECT(dlopen("libcublas.so." TF_CUBLAS_VERSION, RTLD_NOW));
  EXPECT(dlopen("libcudnn.so." TF_CUDNN_VERSION, RTLD_NOW));
}
