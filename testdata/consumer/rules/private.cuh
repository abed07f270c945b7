#define PRIVATE 6
