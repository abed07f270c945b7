void Launch(int* x);

int main() { Launch(nullptr); }
