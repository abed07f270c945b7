#include <cstdio>

int Init();

int main() { std::printf("the driver says %d\n", Init()); }
