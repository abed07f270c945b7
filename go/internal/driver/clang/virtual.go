package clang

import "cuda_configure/go/internal/driver/run"

// missingVirtuals defines the functions that a vtable holds for pure and deleted virtual functions. nvcc defines them
// for device code, and clang does not. They are inline under other C++ names, so they are emitted only if needed, and a
// source's own definitions win.
const missingVirtuals = `#pragma clang system_header
#ifdef __CUDA_ARCH__
__attribute__((device)) inline void __cudacc_pure_virtual() __asm__("__cxa_pure_virtual");
__attribute__((device)) inline void __cudacc_pure_virtual() { __builtin_trap(); }
__attribute__((device)) inline void __cudacc_deleted_virtual() __asm__("__cxa_deleted_virtual");
__attribute__((device)) inline void __cudacc_deleted_virtual() { __builtin_trap(); }
#endif
`

func virtualFunctionFlags(job *run.Job) []string {
	return []string{"-include", job.File(".h", missingVirtuals)}
}
