// No guard: being included twice would be an error.
struct Forced {};
