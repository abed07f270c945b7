//go:build e2e

package compiling

import (
	"regexp"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

func TestHostFlagsUnderClangWorkOrNameTheFix(t *testing.T) {
	w := SharedWorkspace(t).WithConfig("cuda_clang")
	w.Bazel("build", "//host_flags:cfi", "//host_flags:virtual")
	w.RunDirectly("host_flags/cfi").Has("2 legs")
	w.Inspect("host_flags/cfi", "objdump", "--disassemble").Has("ud1")
	w.RunDirectly("host_flags/virtual").Has("2 legs")
}

func TestPureVirtualFunctionsCompileWithoutRdc(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("virtual.cu", ReadFile(Checkout+"/testdata/consumer/host_flags/virtual.cu"))
	r.Write("own.cu", r.Read("virtual.cu")+`extern "C" __device__ void __cxa_pure_virtual() {}`+"\n")
	r.EachCompiler(func(r CudaccRunner) { r.Cudacc("-c virtual.cu -o k.o") })
	r.WithCompiler("clang").Cudacc("-c own.cu -o k.o")
}

func TestAWarningThatIsAnErrorNamesAFixThatWorks(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("rewritten.cu", `int Steps(int n) {
  switch (n) {
    case 2: ++n;  // fall through
    case 1: ++n;
  }
  return int(double(n) / 2);
}
`)
	const line = "-Werror -Wextra -Wold-style-cast -c rewritten.cu -o k.o "
	r.Run("gcc", "-x c++ "+line)
	said := r.CudaccFails(line).Has("error[warning-as-error]", "-Wno-old-style-cast", "-Wno-implicit-fallthrough")
	r.Cudacc(line + regexp.MustCompile(`add (-Wno-.*) to the target`).FindStringSubmatch(said.Text)[1])

	r.Write("unused.cu", "__global__ void Kernel() { int unused; }\n")
	const files = " -c unused.cu -o k.o"
	r.CudaccFails("-Werror"+files).Has("error[warning-as-error]", "--diag-suppress=177", "-Xcompiler=-Werror",
		"-Wno-error")
	for _, flags := range []string{"-Werror --diag-suppress=177", "-Werror -Wno-error", "-Xcompiler=-Werror"} {
		r.Cudacc(flags + files).Lacks("warning-as-error")
	}
	r.Write("wrong.cu", "__global__ void Kernel() { unknown(); }\n")
	r.CudaccFails("-Werror -c wrong.cu -o k.o").Lacks("warning-as-error")

	w := SharedWorkspace(t).WithConfig("cuda")
	w.Edit("split/small.cu", "/* device */", "int idle; /* device */")
	w.BazelFails("build", "--copt=-Werror", "//split:small").HasOnce("error[warning-as-error]")
}
