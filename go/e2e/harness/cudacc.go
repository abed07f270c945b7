//go:build e2e

// This file runs cudaconf and cudacc directly, which is much faster than through Bazel.

package harness

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"cuda_configure/go/internal/fixture"
)

// What nvcc prints for the sources of testdata/consumer/defaults, when the flag that each needs is missing.
const (
	RefusesConstexpr = "calling a constexpr __host__ function"
	RefusesLambda    = "requires --extended-lambda"
)

// SmallKernel is the end of a command line that compiles one kernel, kernel_a, to k.o.
const SmallKernel = " -DNAME=a -DIS_COMMON -c module.cu -o k.o"

// AllPrograms is the package pattern of cudaconf and cudacc.
const AllPrograms = "cuda_configure/go/cmd/cuda..."

var buildPrograms = sync.OnceFunc(func() {
	if output, err := exec.Command("go", "build", "-o", Scratch+"/", AllPrograms).CombinedOutput(); err != nil {
		panic(string(output))
	}
})

// Cudaconf returns a command of cudaconf. As in a shell, the first words may be variables.
func Cudaconf(words ...string) *exec.Cmd {
	buildPrograms()
	first := slices.IndexFunc(words, func(word string) bool { return !strings.Contains(word, "=") })
	cmd := exec.Command(Scratch+"/cudaconf", words[first:]...)
	cmd.Env = append(CleanEnvironment(), words[:first]...)
	return cmd
}

// CudaccRunner runs cudacc as the generated C++ toolchain does, in a copy of testdata/driver.
// Its methods take a command line whose words are separated by spaces, and then any words that contain spaces.
type CudaccRunner struct {
	*Workspace
	Toolkit string
	// Compiler is "nvcc" or "clang".
	Compiler string
}

// NewCudaccRunner generates a repository for a toolkit of tools/install, with nvcc and sm_80.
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

// Subtest runs a subtest in the same directory.
func (r CudaccRunner) Subtest(name string, test func(r CudaccRunner)) {
	r.Workspace.Subtest(name, func(w *Workspace) { test(CudaccRunner{w, r.Toolkit, r.Compiler}) })
}

// WithCompiler returns a copy that compiles device code with "nvcc" or "clang".
func (r CudaccRunner) WithCompiler(compiler string) CudaccRunner {
	r.Compiler = compiler
	return r
}

// EachCompiler runs a subtest with nvcc, and one with clang.
func (r CudaccRunner) EachCompiler(test func(r CudaccRunner)) {
	r.WithCompiler("nvcc").Subtest("nvcc", test)
	r.WithCompiler("clang").Subtest("clang", test)
}

func (r CudaccRunner) program(name, line string, more ...string) *exec.Cmd {
	cmd := exec.Command(name, append(strings.Fields(line), more...)...)
	cmd.Dir, cmd.Env = r.Dir, append(CleanEnvironment(), r.Env...)
	return cmd
}

// CudaccCommand returns a command of cudacc, without running it.
func (r CudaccRunner) CudaccCommand(line string, more ...string) *exec.Cmd {
	return r.program("external/cuda/crosstool/"+r.Compiler+"/cudacc", "--cudacc-key=test "+line, more...)
}

// BareNvcc returns a command of the toolkit's own nvcc, to compare cudacc with.
func (r CudaccRunner) BareNvcc(line string, more ...string) *exec.Cmd {
	return r.program(r.Toolkit+"/bin/nvcc", "-ccbin /usr/bin/gcc -Wno-deprecated-gpu-targets "+line, more...)
}

// Cudacc runs a command line that must succeed.
func (r CudaccRunner) Cudacc(line string, more ...string) Output {
	r.Helper()
	return Succeeds(r.TB, r.CudaccCommand(line, more...))
}

// CudaccFails runs a command line that must fail.
func (r CudaccRunner) CudaccFails(line string, more ...string) Output {
	r.Helper()
	return Fails(r.TB, r.CudaccCommand(line, more...))
}

// Run runs another program, which must succeed.
func (r CudaccRunner) Run(name, line string) Output {
	r.Helper()
	return Succeeds(r.TB, r.program(name, line))
}

// Cuobjdump runs the toolkit's cuobjdump.
func (r CudaccRunner) Cuobjdump(line string) Output {
	r.Helper()
	return r.Run(r.Toolkit+"/bin/cuobjdump", line)
}

// RuntimeFlags returns the flags that link the shared runtime.
func (r CudaccRunner) RuntimeFlags() string {
	return " -L" + r.Toolkit + "/lib -Wl,-rpath," + r.Toolkit + "/lib -lcudart -lstdc++ "
}

// WantRegistered runs a program, and checks the sorted names, without "kernel_", of the kernels that it registers.
func (r CudaccRunner) WantRegistered(program string, want ...string) {
	r.Helper()
	if _, err := os.Stat(r.Path("spy.so")); err != nil {
		r.Run("gcc", "-shared -fPIC spy.c -o spy.so")
	}
	cmd := r.program("./"+program, "")
	cmd.Env = append(cmd.Env, "LD_PRELOAD="+r.Path("spy.so"), "LD_LIBRARY_PATH="+r.Dir)
	fixture.Equal(r, "the kernels of "+program, SortedMatches(`registered kernel_(\S+)`, Succeeds(r, cmd).Text), want)
}
