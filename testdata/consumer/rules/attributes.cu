#include <fstream>

#include "prefixed/api/library.cuh"
#include "rules/private.cuh"

static_assert(PUBLIC == 1 && PRIVATE == 6 && sizeof(BAZEL_CURRENT_REPOSITORY) == 1, "");

#if defined(LOCAL) || defined(ONE) || defined(FROM_HIDDEN)
#error What is private to the library reached its dependent.
#endif

int main() { return Sum() == Twice(9) && std::ifstream(DATA).good() ? 0 : 1; }
