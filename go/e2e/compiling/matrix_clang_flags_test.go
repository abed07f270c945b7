//go:build e2e && matrix

package compiling

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

var (
	kernelName = regexp.MustCompile(`^(\w+)\(`)
	// The instructions whose rounding a flag chooses.
	rounded = regexp.MustCompile(`\b(div|rcp|sqrt|fma|sin|cos|tanh|ex2|lg2)\.[a-z.]*f(32|64)\b`)
	// A sum or a comparison that is simplified away, or that keeps denormals, gives other results.
	exact = regexp.MustCompile(`\b(add|sub|mul|setp)\.[a-z.]*f32\b`)
)

// arithmeticOf returns, for each kernel, the kinds of instruction that decide its results.
func arithmeticOf(ptx string) map[string]string {
	kernels := map[string]string{}
	for _, body := range strings.Split(ptx, ".entry ")[1:] {
		name := kernelName.FindStringSubmatch(body)[1]
		body, _, _ = strings.Cut(body, "\n}")
		kinds := rounded.FindAllString(body, -1)
		if slices.Contains([]string{"kahan", "is_nan", "multiply_add"}, name) {
			for _, instruction := range exact.FindAllStringSubmatch(body, -1) {
				kind := instruction[1]
				if strings.Contains(instruction[0], "ftz") {
					kind += ".ftz"
				}
				kinds = append(kinds, kind)
			}
		}
		slices.Sort(kinds)
		kernels[name] = strings.Join(slices.Compact(kinds), " ")
	}
	return kernels
}

var arithmeticFlags = []string{
	"", "--use_fast_math", "--use_fast_math --prec-div=true", "--prec-sqrt=true --use_fast_math",
	"--use_fast_math --ftz=false", "--use_fast_math --fmad=false", "--ftz=true", "--ftz=false", "--fmad=true",
	"--fmad=false", "--prec-div=false", "--prec-div=true", "--prec-sqrt=false", "--prec-sqrt=true",
	"-Xcompiler=-ffast-math",
}

func TestMatrixClangRoundsAsBareNvccDoes(t *testing.T) {
	runners := map[string]CudaccRunner{
		"clang 19": NewCudaccRunner(t, "cuda-12.9"),
		"clang 22": NewCudaccRunner(t, "cuda-13.2", "CLANG_CUDA_COMPILER_PATH="+Installed(t, "clang-22")+"/bin/clang"),
	}
	for name, r := range runners {
		for _, flags := range arithmeticFlags {
			Succeeds(t, r.BareNvcc(flags+" -arch=sm_80 -ptx arithmetic.cu -o bare.ptx"))
			r.WithCompiler("clang").Cudacc(flags + " --cudacc-emit=ptx -c arithmetic.cu -o ours.ptx")
			r.Run(r.Toolkit+"/bin/ptxas", "-arch=sm_80 ours.ptx -o ours.cubin")
			bare, ours := arithmeticOf(r.Read("bare.ptx")), arithmeticOf(r.Read("ours.ptx"))
			if len(bare) < 18 {
				t.Fatalf("only %d kernels were read", len(bare))
			}
			for kernel, want := range bare {
				r.Equal(fmt.Sprintf("%s under %s with %q", kernel, name, flags), ours[kernel], want)
			}
		}
	}
}

// effects are the other flags that are translated for clang. Each has a sign: a text that appears only with the flag.
var effects = []struct {
	flags, source string
	// inspector is run on the object. Without one, the sign is in the compiler's messages.
	inspector, sign string
}{
	{"--default-stream per-thread", "module.cu", "nm", "LaunchKernel_ptsz"},
	{"-rdc=true", "module.cu", "nm", "__cudaRegisterLinkedBinary"},
	{"-dc", "module.cu", "nm", "__cudaRegisterLinkedBinary"},
	{"-G", "module.cu", "cuobjdump -elf", ".debug_info"},
	{"-lineinfo", "module.cu", "cuobjdump -elf", ".debug_line"},
	{"-maxrregcount 24", "module.cu", "cuobjdump -elf", "0x18"},
	{"-gencode arch=compute_86,code=compute_86", "module.cu", "cuobjdump -lptx", "sm_86.ptx"},
	{"-arch=sm_90", "module.cu", "cuobjdump -lelf", "sm_90.cubin"},
	{"-Xfatbin -compress-all", "module.cu", "cuobjdump -elf", "compressed"},
	{"--resource-usage", "module.cu", "", "registers"},
	{"-Xptxas -v", "module.cu", "", "registers"},
	{"--no-exceptions", "throws.cu", "", "error"},
	{"--Werror all-warnings -Wall", "unused.cu", "", "error"},
	{"-Werror=deprecated-declarations", "deprecated.cu", "", "error"},
	{"-Werror=reorder", "reorder.cu", "", "error"},
}

func TestMatrixATranslatedFlagHasItsEffectUnderClang(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("throws.cu", "#ifndef __cpp_exceptions\n#error none\n#endif\nvoid Throw() { throw 1; }\n")
	r.Write("unused.cu", "__global__ void Kernel() { int unused; }\n")
	r.Write("deprecated.cu", "[[deprecated]] __device__ void Old() {}\n__global__ void Kernel() { Old(); }\n")
	r.Write("reorder.cu", "struct Pair { int a, b; __device__ Pair() : b(0), a(0) {} };\n")
	shows := func(compile *exec.Cmd, inspector, sign string) bool {
		messages, _ := compile.CombinedOutput()
		if inspector == "" {
			return strings.Contains(string(messages), sign)
		}
		program, flags, _ := strings.Cut(strings.Replace(inspector, "cuobjdump", r.Toolkit+"/bin/cuobjdump", 1), " ")
		return strings.Contains(r.Run(program, flags+" k.o").Text, sign)
	}
	for _, e := range effects {
		files := " -DNAME=a -DIS_COMMON -c " + e.source + " -o k.o"
		bare := r.BareNvcc(strings.Replace(e.flags, " -Wall", "", 1) + files)
		if !shows(bare, e.inspector, e.sign) {
			t.Errorf("%s: bare nvcc does not show %q", e.flags, e.sign)
		}
		clang := r.WithCompiler("clang")
		if !shows(clang.CudaccCommand(e.flags+files), e.inspector, e.sign) || shows(clang.CudaccCommand(files),
			e.inspector, e.sign) {
			t.Errorf("%s: under clang, %q does not come with the flag", e.flags, e.sign)
		}
	}
}

func TestMatrixFlagsThatAreDroppedForClangChangeNoDeviceCode(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	const dropped = "--expt-relaxed-constexpr --extended-lambda --expt-extended-lambda --allow-unsupported-compiler " +
		"--forward-unknown-to-host-compiler --forward-unknown-to-host-linker --forward-unknown-opts " +
		"--diag-suppress 177 -t 2 --default-stream legacy -Werror cross-execution-space-call "
	const files = "-DNAME=a -DIS_COMMON -c module.cu -o k.o"
	for _, compile := range []func(string, ...string) *exec.Cmd{r.BareNvcc, r.WithCompiler("clang").CudaccCommand} {
		Succeeds(t, compile("-arch=sm_80 "+files))
		want := r.Cuobjdump("-ptx k.o").Text
		Succeeds(t, compile("-arch=sm_80 "+dropped+files))
		r.Equal("the PTX", r.Cuobjdump("-ptx k.o").Has("kernel_a").Text, want)
	}
}
