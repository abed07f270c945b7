#include <iostream>

#include "cc_features/answer.h"

int main() { std::cout << "answer " << answer() << ", standard " << __cplusplus << "\n"; }
