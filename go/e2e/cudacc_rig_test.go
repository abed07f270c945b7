//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// rig runs cudacc as our C++ toolchain does, with a real toolkit and without Bazel's time.
type rig struct {
	*workspace
	toolkit string
	// compiler is "nvcc" or "clang".
	compiler string
}

// newRig has the sources of testdata/driver.
func newRig(t testing.TB, toolkit string, variables ...string) rig {
	w := &workspace{TB: t, dir: tempDir(t)}
	w.copyTree(checkout + "/testdata/driver")
	variables = append(variables, "CUDA_TOOLKIT_PATH="+part(t, toolkit), "TF_CUDA_COMPUTE_CAPABILITIES=sm_80")
	succeeds(t, cudaconf(append(variables, "generate", "--out", w.path("external/cuda"))...))
	for _, compiler := range []string{"nvcc", "clang"} {
		w.check(os.Link(scratch+"/cudacc", w.path("external/cuda/crosstool/"+compiler+"/cudacc")))
	}
	return rig{w, part(t, toolkit), "nvcc"}
}

func (r rig) in(t testing.TB) rig {
	r.workspace = r.workspace.in(t)
	return r
}

func (r rig) using(compiler string) rig {
	r.compiler = compiler
	return r
}

func (r rig) eachCompiler(test func(r rig)) {
	for _, compiler := range []string{"nvcc", "clang"} {
		r.TB.(*testing.T).Run(compiler, func(t *testing.T) { test(r.in(t).using(compiler)) })
	}
}

// program is run in the rig's directory, with the words of a line and then some more.
func (r rig) program(name, line string, more ...string) *exec.Cmd {
	cmd := exec.Command(name, append(strings.Fields(line), more...)...)
	cmd.Dir, cmd.Env = r.dir, slices.Concat(cleanEnvironment(), r.env)
	return cmd
}

func (r rig) cudacc(line string, more ...string) *exec.Cmd {
	return r.program("external/cuda/crosstool/"+r.compiler+"/cudacc", "--cudacc-key=test "+line, more...)
}

func (r rig) bareNvcc(line string, more ...string) *exec.Cmd {
	return r.program(r.toolkit+"/bin/nvcc", "-ccbin /usr/bin/gcc -Wno-deprecated-gpu-targets "+line, more...)
}

// cc runs a command line that must succeed.
func (r rig) cc(line string, more ...string) output {
	r.Helper()
	return succeeds(r.TB, r.cudacc(line, more...))
}

func (r rig) ccFails(line string, more ...string) output {
	r.Helper()
	return fails(r.TB, r.cudacc(line, more...))
}

func (r rig) run(name, line string) output {
	r.Helper()
	return succeeds(r.TB, r.program(name, line))
}

func (r rig) cuobjdump(line string) output {
	r.Helper()
	return r.run(r.toolkit+"/bin/cuobjdump", line)
}

// runtime has the flags that link the shared runtime.
func (r rig) runtime() string {
	return " -L" + r.toolkit + "/lib -Wl,-rpath," + r.toolkit + "/lib -lcudart -lstdc++ "
}

// registered runs a program, and returns the kernels that it registers.
func (r rig) registered(program string) []string {
	r.Helper()
	if _, err := os.Stat(r.path("spy.so")); err != nil {
		r.run("gcc", "-shared -fPIC spy.c -o spy.so")
	}
	cmd := r.program("./"+program, "")
	cmd.Env = append(cmd.Env, "LD_PRELOAD="+r.path("spy.so"), "LD_LIBRARY_PATH="+r.dir)
	var kernels []string
	for line := range strings.Lines(succeeds(r.TB, cmd).text) {
		if kernel, ok := strings.CutPrefix(strings.TrimSpace(line), "registered kernel_"); ok {
			kernels = append(kernels, kernel)
		}
	}
	slices.Sort(kernels)
	return kernels
}
