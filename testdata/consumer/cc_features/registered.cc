#include <cstdio>

#include "cc_features/answer.h"

// Nothing refers to this, so only alwayslink keeps it.
int registered = std::printf("registered %d\n", answer());
