//go:build e2e

package compiling

import (
	"os"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestFlagsOfACMakeListsWork(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("sys/standard.h", "static_assert(__cplusplus == 202002L);\n")
	r.Cudacc("--std=c++20 -Werror all-warnings -Werror=cross-execution-space-call -t 2 --keep -isystem=sys " +
		"--pre-include standard.h -dc" + SmallKernel)
	r.Run("nm", "k.o").Has("__cudaRegisterLinkedBinary")
	r.Run("ls", "k.o.keep").Has(".cubin")

	r.CudaccFails("-rdc=0"+SmallKernel).Has("-rdc=0 was refused", "true or false")
	r.CudaccFails("-optix-ir"+SmallKernel).Has("-optix-ir was refused", "cuda_device_code")
	r.CudaccFails("-optimise"+SmallKernel).Has("-optimise was refused", "second output")
	r.CudaccFails("-std=c++23"+SmallKernel).Has("first CUDA that has c++23 is 13.3", "clang")
	r.CudaccFails("--cudacc-archs=sm_100,sm_100f" + SmallKernel).Has("both sm_100 and sm_100f")
}

func TestMacrosApplyOnceAndCanBeUndone(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("macros.cu", `static_assert(sizeof(VERSION) == sizeof("1.0 $x"));
#undef VERSION
enum class Kind { VERSION };
int Version() { return static_cast<int>(Kind::VERSION); }
#ifdef FUNCTION
#error FUNCTION is still defined
#endif
`)
	r.Cudacc("-DFUNCTION(x)=x -UFUNCTION -c macros.cu -o k.o", `-DVERSION="1.0 $x"`)
}

const strictWarnings = "--extended-lambda -Werror -Wall -Wextra -Wpedantic -Wold-style-cast -Wcast-qual " +
	"-Wredundant-decls -Wmissing-declarations -Wzero-as-null-pointer-constant -Wconversion -Wshadow -Wundef "

func TestWarningsApplyOnlyToTheUsersCode(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Cudacc(strictWarnings + "-Wuseless-cast -MD -MF clean.d -c clean.cu -o clean.o").Lacks("warning")
	r.Text("clean.d").Has("clean.cu", "string")
	r.Cudacc("clean.o -o clean" + r.RuntimeFlags())
	r.Run("./clean", "")
	r.CudaccFails("--extended-lambda -Wpedantic -Werror -DEXTENSION -c clean.cu -o clean.o").
		Has("clean.cu:", "variable length array")

	r.Write("unused.cu", "__global__ void Kernel() { int unused; }\n")
	r.CudaccFails("-Werror -c unused.cu -o k.o").Has("never referenced")
	r.Cudacc("-Werror -Wno-unused-variable -c unused.cu -o k.o")
}

func TestStrictWarningsGoWithEveryKindOfDeviceCode(t *testing.T) {
	NewCudaccRunner(t, "cuda-12.9").EachCompiler(func(r CudaccRunner) {
		for _, flags := range []string{"-G", "-g -G -O2 -rdc=true", "-lineinfo", "--default-stream per-thread"} {
			r.Cudacc("-Werror -Wall " + flags + SmallKernel).Lacks("warning")
		}
		r.Write("unused.cu", "static_assert(__CUDACC_DEBUG__);\n__global__ void Kernel() { int unused; }\n")
		r.Cudacc("-G -Wall -Werror all-warnings --diag-suppress=177 -c unused.cu -o k.o")
		r.Cuobjdump("-elf k.o").Has(".debug_info")
	})
}

func TestBothCompilersReadArchitecturesAndTyposAlike(t *testing.T) {
	NewCudaccRunner(t, "cuda-12.9").EachCompiler(func(r CudaccRunner) {
		r.Cudacc("-arch=sm_75 -arch=sm_86" + SmallKernel)
		r.Cuobjdump("-lelf k.o").Has("sm_86").Lacks("sm_75")
		r.CudaccFails("-gencode=arch=compute_86" + SmallKernel).Has("code")
		r.CudaccFails("-arch ampere" + SmallKernel).Has("ampere")
		r.CudaccFails("-use-fast-math"+SmallKernel).Has("-use-fast-math was refused", "Write --use_fast_math")
	})
}

func TestACSourceIsCUnderGxx(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9", "GCC_HOST_COMPILER_PATH=/usr/bin/g++")
	r.Write("plain.c", "int class;\n")
	r.Cudacc("-c plain.c -o plain.o")
	r.Run("nm", "plain.o").Has(" class")
}

func TestEveryKindOfCompileListsItsHeaders(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("header.h", "")
	r.Write("source.cu", "#include \"header.h\"\n")
	r.Write("k.d", "of another action")
	r.EachCompiler(func(r CudaccRunner) {
		lines := []string{"-E source.cu -o k.ii", "-S -c source.cu -o k.s"}
		if r.Compiler == "nvcc" {
			lines = append(lines, "-nvcc_options=keep-dir=kept --keep -c source.cu -o k.o")
		}
		for _, line := range lines {
			r.Cudacc("-MD -MF list.d " + line)
			r.Text("list.d").Has("header.h")
			r.Text("k.d").Has("of another action")
			r.Check(os.Remove(r.Path("list.d")))
		}
	})
	r.Run("ls", "kept").Has(".cubin")
	r.CudaccFails("-MD -MF list.d -Xcompiler -MF,elsewhere.d -Wp,-MD,other.d -c source.cu -o k.o").
		Has("did not list the headers")
}

func TestPlainCxxKeepsClangsFlags(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9").WithCompiler("clang")
	r.Write("plain.cc", "static_assert(FROM_HOST);\n")
	r.Cudacc("-Xarch_host -DFROM_HOST=1 -c plain.cc -o plain.o")
	r.WithCompiler("nvcc").Cudacc("-Xarch_host -DFROM_HOST=1 -c plain.cc -o plain.o")
	r.Cudacc("--cuda_log --offload-arch=gfx90a -DFROM_HOST -c plain.cc -o plain.o").Has("--offload-arch=gfx90a")

	resources := r.Run("clang-19", "-print-resource-dir").Line()
	r.Cudacc("-MJ entry.json -cxx-isystem . -resource-dir " + resources + SmallKernel)
	r.Text("entry.json").Has("module.cu")
}

func TestASourceWithAnOddNameHasCoverage(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("a b,c.cu", r.Read("clean.cu"))
	r.Cudacc("--extended-lambda --coverage -c", "a b,c.cu", "-o", "a b,c.o")
	r.Text("a b,c.o").Has("/a b,c.gcda")
	r.Text("a b,c.gcno").Has("a b,c.cu")
}
