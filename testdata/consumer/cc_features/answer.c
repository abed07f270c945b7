#include "cc_features/answer.h"

int answer(void) { return 42; }
