#include <thrust/version.h>

static_assert(THRUST_VERSION == 1, "the Thrust of the toolkit came first");
