#include <iostream>

int main() { std::cout << "plain C++\n"; }
