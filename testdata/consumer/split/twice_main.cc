#include "split/twice.h"

static int (*checks[2])();
static int count;

bool Register(int (*check)()) { return (checks[count++] = check); }

int main() { return count != 2 || (HaveGpu() && (checks[0]() || checks[1]())); }
