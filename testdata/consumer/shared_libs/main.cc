#include <cstdio>

const char* LaunchA();
const char* LaunchB();

int main() { std::printf("ran with %s and %s\n", LaunchA(), LaunchB()); }
