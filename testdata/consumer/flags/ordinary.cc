#include <string>

extern "C" int Plain();
extern "C" int answer;

int main() { return std::to_string(Plain() + answer) == "42" ? 0 : 1; }
