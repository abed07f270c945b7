int from_c(void) { return FROM_TOOLCHAIN; }
