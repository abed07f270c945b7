#include <nvrtc.h>

extern "C" const char* Compile() {
  nvrtcProgram program;
  nvrtcCreateProgram(&program, "__global__ void Empty() {}", "empty.cu", 0, nullptr, nullptr);
  return nvrtcGetErrorString(nvrtcCompileProgram(program, 0, nullptr));
}
