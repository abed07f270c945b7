#ifdef __cplusplus
#error A C source stays C.
#endif

int FromC(void) { return 8; }
