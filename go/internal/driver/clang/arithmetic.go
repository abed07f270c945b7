// This file makes clang round floating-point results in device code as nvcc does.

package clang

import (
	"strings"

	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/driver/request"
	"cuda_configure/go/internal/driver/run"
)

// intrinsics are the libdevice functions that nvcc's --use_fast_math replaces. clang's flag replaces only half.
var intrinsics = strings.Fields("cosf exp10f expf log10f log2f logf powf sincosf sinf tanf")

// arithmeticFlags removes nvcc's floating-point options from a request, and returns clang's equivalents. -ffast-math is
// not one: unlike --use_fast_math, it also reorders sums and assumes that there is no NaN.
func arithmeticFlags(job *run.Job, tools *config.Toolchain, c *request.Compile) []string {
	fast := c.HasDevice("--use_fast_math")
	// An explicit --ftz, --prec-div or --prec-sqrt overrides --use_fast_math, in any order.
	is := func(name string, byDefault bool) bool {
		value := c.LastDevice(name)
		return value == "true" || value == "" && byDefault
	}
	var flags []string
	if is("--ftz", fast) {
		flags = append(flags, "-fcuda-flush-denormals-to-zero")
	}
	if !is("--fmad", true) {
		flags = append(flags, "-Xarch_device", "-ffp-contract=off", "-Xcuda-ptxas", "--fmad=false")
	} else if c.HasDevice("--fmad") {
		flags = append(flags, "-Xarch_device", "-ffp-contract=fast")
	}
	flags = append(flags, division(is("--prec-div", !fast), fast)...)
	flags = append(flags, squareRoot(tools, is("--prec-sqrt", !fast))...)
	if fast {
		flags = append(flags, fastFunctions(job, tools)...)
	}
	c.TakeDevice("--use_fast_math", "--ftz", "--fmad", "--prec-div", "--prec-sqrt")
	return flags
}

func division(precise, fast bool) []string {
	switch {
	case precise:
		return nil
	case fast:
		return []string{"-mllvm", "-nvptx-prec-divf32=0"}
	}
	return []string{"-mllvm", "-nvptx-prec-divf32=1"}
}

// squareRoot sets the precision of sqrtf. libdevice asks the compiler for it, and clang defaults to approximate.
func squareRoot(tools *config.Toolchain, precise bool) []string {
	switch {
	case !precise:
		return []string{"-mllvm", "-nvptx-prec-sqrtf32=0"}
	case tools.Clang.Version.AtLeast(21):
		return []string{"-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1"}
	}
	return []string{"-D__nv_sqrtf=__nv_fsqrt_rn"}
}

// fastTanh replaces libdevice's fast tanh, which calls an intrinsic that LLVM lacks.
const fastTanh = `#pragma clang system_header
#undef __nv_tanhf
extern "C" __device__ float __nv_tanhf(float);
extern "C" __device__ inline float __cudacc_fast_tanhf(float x) {
#if __CUDA_ARCH__ >= 750
  asm("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return __nv_tanhf(x);
#endif
}
`

// fastFunctions returns macros that make clang's math header call libdevice's fast functions.
func fastFunctions(job *run.Job, tools *config.Toolchain) []string {
	var flags []string
	for _, name := range intrinsics {
		flags = append(flags, "-D__nv_"+name+"=__nv_fast_"+name)
	}
	if tools.Support().CUDA.AtLeast(12, 8) {
		flags = append(flags, "-D__nv_tanhf=__cudacc_fast_tanhf", "-include", job.File(".h", fastTanh))
	}
	return flags
}
