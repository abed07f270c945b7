#include "headers/value.cuh"

int main() { return Value() - 3; }
