//go:build e2e

package harness

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// CudaccRunner runs cudacc as our C++ toolchain does, with a real toolkit and without Bazel's time.
type CudaccRunner struct {
	*Workspace
	Toolkit string
	// Compiler is "nvcc" or "clang".
	Compiler string
}

// NewCudaccRunner has the sources of testdata/driver.
func NewCudaccRunner(t testing.TB, toolkit string, variables ...string) CudaccRunner {
	w := &Workspace{TB: t, Dir: TempDir(t)}
	w.CopyTree(Checkout + "/testdata/driver")
	variables = append(variables, "CUDA_TOOLKIT_PATH="+Installed(t, toolkit), "TF_CUDA_COMPUTE_CAPABILITIES=sm_80")
	Succeeds(t, Cudaconf(append(variables, "generate", "--out", w.Path("external/cuda"))...))
	for _, compiler := range []string{"nvcc", "clang"} {
		w.Check(os.Link(Scratch+"/cudacc", w.Path("external/cuda/crosstool/"+compiler+"/cudacc")))
	}
	return CudaccRunner{w, Installed(t, toolkit), "nvcc"}
}

func (r CudaccRunner) For(t testing.TB) CudaccRunner {
	r.Workspace = r.Workspace.For(t)
	return r
}

func (r CudaccRunner) WithCompiler(compiler string) CudaccRunner {
	r.Compiler = compiler
	return r
}

func (r CudaccRunner) EachCompiler(test func(r CudaccRunner)) {
	for _, compiler := range []string{"nvcc", "clang"} {
		r.TB.(*testing.T).Run(compiler, func(t *testing.T) { test(r.For(t).WithCompiler(compiler)) })
	}
}

// program is run in the rig's directory, with the words of a line and then some more.
func (r CudaccRunner) program(name, line string, more ...string) *exec.Cmd {
	cmd := exec.Command(name, append(strings.Fields(line), more...)...)
	cmd.Dir, cmd.Env = r.Dir, slices.Concat(CleanEnvironment(), r.Env)
	return cmd
}

func (r CudaccRunner) CudaccCommand(line string, more ...string) *exec.Cmd {
	return r.program("external/cuda/crosstool/"+r.Compiler+"/cudacc", "--cudacc-key=test "+line, more...)
}

func (r CudaccRunner) BareNvcc(line string, more ...string) *exec.Cmd {
	return r.program(r.Toolkit+"/bin/nvcc", "-ccbin /usr/bin/gcc -Wno-deprecated-gpu-targets "+line, more...)
}

// Cudacc runs a command line that must succeed.
func (r CudaccRunner) Cudacc(line string, more ...string) Output {
	r.Helper()
	return Succeeds(r.TB, r.CudaccCommand(line, more...))
}

func (r CudaccRunner) CudaccFails(line string, more ...string) Output {
	r.Helper()
	return Fails(r.TB, r.CudaccCommand(line, more...))
}

func (r CudaccRunner) Run(name, line string) Output {
	r.Helper()
	return Succeeds(r.TB, r.program(name, line))
}

func (r CudaccRunner) Cuobjdump(line string) Output {
	r.Helper()
	return r.Run(r.Toolkit+"/bin/cuobjdump", line)
}

// RuntimeFlags has the flags that link the shared runtime.
func (r CudaccRunner) RuntimeFlags() string {
	return " -L" + r.Toolkit + "/lib -Wl,-rpath," + r.Toolkit + "/lib -lcudart -lstdc++ "
}

// RegisteredKernels runs a program, and returns the kernels that it registers.
func (r CudaccRunner) RegisteredKernels(program string) []string {
	r.Helper()
	if _, err := os.Stat(r.Path("spy.so")); err != nil {
		r.Run("gcc", "-shared -fPIC spy.c -o spy.so")
	}
	cmd := r.program("./"+program, "")
	cmd.Env = append(cmd.Env, "LD_PRELOAD="+r.Path("spy.so"), "LD_LIBRARY_PATH="+r.Dir)
	var kernels []string
	for line := range strings.Lines(Succeeds(r.TB, cmd).Text) {
		if kernel, ok := strings.CutPrefix(strings.TrimSpace(line), "registered kernel_"); ok {
			kernels = append(kernels, kernel)
		}
	}
	slices.Sort(kernels)
	return kernels
}

const (
	RefusesConstexpr = "calling a constexpr __host__ function"
	RefusesLambda    = "requires --extended-lambda"
)

const SmallKernel = " -DNAME=a -DIS_COMMON -c module.cu -o k.o"
