//go:build e2e

package linking

import (
	"fmt"
	"testing"

	. "cuda_configure/go/e2e/harness"
)

// compileModule compiles module.cu, with a kernel named kernel_NAME, as relocatable code for some architectures.
func compileModule(r CudaccRunner, name, archs, object string) {
	r.Helper()
	flags := " -DNAME=" + name
	if name == "common" {
		flags += " -DIS_COMMON"
	}
	r.Cudacc("-fPIC -dc --cudacc-archs=" + archs + flags + " -c module.cu -o " + object)
}

// compileMainCalling writes a program that launches the kernels of some modules, and compiles it to main.o.
func compileMainCalling(r CudaccRunner, names ...string) {
	calls := ""
	for _, name := range names {
		calls += fmt.Sprintf("int launch_%s(int*); launch_%[1]s(0);\n", name)
	}
	r.Write("main.c", "int main(void) {\n"+calls+"}\n")
	r.Run("gcc", "-c main.c -o main.o")
}

func TestTheDeviceLinkKeepsEveryKernelOrFails(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	for _, name := range []string{"common", "left", "right"} {
		compileModule(r, name, "sm_80,sm_90", name+".o")
	}
	compileMainCalling(r, "left", "right")

	r.Subtest("in two shared libraries of one process", func(r CudaccRunner) {
		r.Cudacc("-shared left.o common.o -o libleft.so" + r.RuntimeFlags())
		r.Cudacc("-shared right.o common.o -o libright.so" + r.RuntimeFlags())
		r.Cudacc("main.o -L. -lleft -lright -o program" + r.RuntimeFlags())
		r.WantRegistered("program", "common", "common", "left", "right")

		r.Run("ar", "rcs libown.a right.o common.o")
		r.Cudacc("main.o -L. -lleft libown.a -o program" + r.RuntimeFlags())
		r.WantRegistered("program", "common", "common", "left", "right")
	})

	r.Subtest("from every form of archive", func(r CudaccRunner) {
		r.Run("ar", "rcs libk.a left.o right.o common.o")
		r.Run("ar", "rcsT libthin.a left.o right.o common.o")
		r.Run("cp", "libk.a no_ending")
		r.Write("inputs.txt", "libk.a")
		for _, inputs := range []string{
			"libthin.a", "no_ending", "-Wl,--whole-archive,libk.a,--no-whole-archive", "-Wl,@inputs.txt",
			"-L. -Wl,-Bstatic -lk -Wl,-Bdynamic", "left.o libk.a",
		} {
			r.Cudacc("main.o " + inputs + " -o program" + r.RuntimeFlags())
			r.WantRegistered("program", "common", "left", "right")
		}
	})

	r.Subtest("though no relocatable source launches it", func(r CudaccRunner) {
		r.Write("alone.cu", `extern "C" __global__ void kernel_alone(int* out) { *out = 1; }`)
		for _, form := range []string{"-dc", "-dlto"} {
			r.Cudacc(form + " -fPIC -c alone.cu -o alone.o")
			r.Cudacc("-shared alone.o left.o common.o -o libalone.so" + r.RuntimeFlags())
			r.Cuobjdump("-sass libalone.so").Has("kernel_alone")
		}
		r.Cudacc("-shared -Xnvlink --use-host-info alone.o left.o common.o -o libalone.so" + r.RuntimeFlags())
		r.Cuobjdump("-sass libalone.so").Lacks("kernel_alone")
	})

	r.Subtest("whatever the files are called", func(r CudaccRunner) {
		compileModule(r, "left", "compute_80", "left_80.o")
		r.Run("ar", "rcs libmine_static.a right.o common.o")
		r.Write("cudart_test.tmp/precious", "kept")
		r.Cudacc("-o cudart_test main.o left_80.o libmine_static.a" + r.RuntimeFlags())
		r.Cuobjdump("-lelf cudart_test").Has("sm_80", "sm_90")
		r.Text("cudart_test.tmp/precious").Has("kept")
	})

	r.Subtest("or says why not", func(r CudaccRunner) {
		compileModule(r, "left", "sm_87", "left_87.o")
		r.CudaccFails("main.o left_87.o libmine_static.a -o program"+r.RuntimeFlags()).
			Has("error[device-link-failed]", "left_87.o: sm_87")
		r.CudaccFails("main.o left.o right.o -o program"+r.RuntimeFlags()).Has("Undefined reference", "'left.o'").
			Lacks(".tmp")
		r.Run("ld", "-r common.o left.o right.o -o merged.o")
		r.CudaccFails("main.o merged.o -o program"+r.RuntimeFlags()).Has("error[device-link-failed]", "merged.o")
		r.CudaccFails("-Xnvlink=-v;touch main.o libk.a -o program").Has("-Xnvlink=-v;touch was refused")
	})
}

func TestLinkTimeOptimisationKeepsWhatWasAskedFor(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	compileMainCalling(r, "a")
	r.Cudacc("-lto --cudacc-archs=compute_80" + SmallKernel)
	r.Cudacc("main.o k.o -o program" + r.RuntimeFlags())
	r.Cuobjdump("-all -lelf -lptx program").Has("sm_80.cubin", "sm_80.ptx")

	r.Cudacc("-dlto --cudacc-emit=fatbin" + SmallKernel)
	r.Cuobjdump("-sass k.o").Has("kernel_a")
	r.Cudacc("-dlto --cudacc-emit=cubin" + SmallKernel)
	r.Run("readelf", "-h k.o").Has("EXEC")
}

func TestOneDeviceLinkAtTheFinalTarget(t *testing.T) {
	SharedWorkspace(t).EachConfig(func(w *Workspace, compiler string) {
		w.Bazel("test", "//linking/...")
		for _, file := range []string{"linking/with_prebuilt", "linking/libkernels.so"} {
			w.Cuobjdump(file, "--dump-sass").Has("sm_80", "sm_90", "Caller", "Callee")
		}
		w.WithEnv("TF_CUDA_COMPUTE_CAPABILITIES=sm_80,compute_90").BazelFails("build", "//linking:nothing_in_common").
			Has("error[device-link-failed]", "sm_75", "_objs/caller/")
		if compiler == "clang" {
			w.BazelFails("build", "//linking:with_lto").Has("only nvcc has device link-time optimisation")
			return
		}
		w.Bazel("test", "//linking:with_lto")
		w.Cuobjdump("linking/with_lto", "--dump-sass").Has("sm_80", "sm_90", "Caller")
	})
}

func TestHostLinkTimeOptimisationLeavesKernelsWhole(t *testing.T) {
	r := NewCudaccRunner(t, "cuda-12.9")
	r.Write("main.cc", `extern "C" int launch_a(int*); int main() { launch_a(nullptr); }`)
	for _, rdc := range []string{"-rdc=true -DNAME=a", "-DNAME=a -DIS_COMMON -DCommon=Own"} {
		r.Cudacc("-flto -O2 " + rdc + " -c module.cu -o a.o")
		r.Cudacc("-flto -O2 " + rdc + " -UNAME -UCommon -DNAME=common -DIS_COMMON -c module.cu -o common.o")
		r.Cudacc("-flto -O2 main.cc a.o common.o -o program" + r.RuntimeFlags())
		r.WantRegistered("program", "a", "common")
	}
}
