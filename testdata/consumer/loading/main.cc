#include <cstdio>
#include <cstring>

extern "C" const char* Compile();

int main() {
  const char* result = Compile();
  std::puts(result);
  return std::strstr(result, "SUCCESS") == nullptr;
}
