#define PREFIXED 1
