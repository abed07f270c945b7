#include "prefixed/api/library.cuh"
#include "rules/hidden.h"
#include "rules/private.cuh"

constexpr int kFromTable =
#include <table.def>
    ;

static_assert(PUBLIC == 1 && HIDDEN == 3 && FORCED == 4 && PRIVATE == 6 && kFromTable == 7, "");
static_assert(sizeof(LOCAL) == sizeof("a b"), "");

#if !defined(ONE) || !defined(TWO) || !(defined(MODE_fastbuild) || defined(MODE_opt) || defined(MODE_dbg))
#error copts were not expanded and split.
#endif

int First(), Second(), Generated();
extern "C" int FromC(), answer;

__global__ void Store(int* out) { *out = Twice(kFromTable); }

int Sum() { return First() + Second() + Generated() + FromC() + answer; }
