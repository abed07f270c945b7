#ifndef EXAMPLES_KERNEL_SAXPY_H_
#define EXAMPLES_KERNEL_SAXPY_H_

// Computes y = a * x + y. Both arrays are in GPU memory.
void Saxpy(int n, float a, const float* x, float* y);

#endif  // EXAMPLES_KERNEL_SAXPY_H_
