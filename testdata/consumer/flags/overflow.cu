__global__ void Nothing() {}

int main(int argc, char**) {
  int* values = new int[2];
  return values[argc + 1];
}
