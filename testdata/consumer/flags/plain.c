int Plain(void) {
  int class = 40; /* Not C++. */
  return class;
}
