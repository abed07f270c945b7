#include "flags/lambda.h"

int main() { Launch(nullptr); }
