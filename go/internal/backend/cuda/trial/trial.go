// Package trial checks a configuration by compiling a small kernel as the user's builds would, then linking and
// starting its program.
package trial

import (
	"os"
	"time"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/hostcc"
)

// timeout is how long a trial's compile or link may take.
const timeout = 2 * time.Minute

const source = `#include <cuda_runtime.h>
#include <iostream>
#include <vector>
__global__ void Scale(float* x) { x[threadIdx.x] = sqrtf(x[threadIdx.x]); }
void Launch(std::vector<float*>& xs) { Scale<<<1, 32>>>(xs[0]); }
int main() { std::cout << cudaGetErrorName(cudaSuccess) << std::endl; }
`

// trial is one run, with one device compiler.
type trial struct {
	*configure.Configuration
	machine                *host.Machine
	cudacc, deviceCompiler string
	// dir is a temporary directory, for a generated repository and the trial's outputs.
	dir string
}

// Possible reports whether this machine has the toolkit and the compilers for a trial of one device compiler.
func Possible(machine *host.Machine, c *configure.Configuration, deviceCompiler string) bool {
	isBlocked := len(c.Blocking(deviceCompiler)) > 0
	return machine.IsThisMachine() && !isBlocked && c.Compilers[deviceCompiler].HostCompiler != nil
}

// Run tries one device compiler for the newest configured architecture, and returns nil for success. cudacc is the
// path of that program. Only on Linux does the trial go on to link and start the program.
func Run(machine *host.Machine, c *configure.Configuration, cudacc, deviceCompiler string) *diag.Diagnostic {
	t := &trial{Configuration: c, machine: machine, cudacc: cudacc, deviceCompiler: deviceCompiler}
	defer t.cleanUp()
	problem := t.compileOrExplain()
	if problem != nil || machine.OS != host.Linux {
		return problem
	}
	return t.linkAndStart()
}

// CheckNewClang compiles the kernel if clang or CUDA is too new for the built-in checks, and returns any failure.
// A failure would prove nothing with a kept C++ toolchain, or if the build's flags must replace the C++ library.
func CheckNewClang(machine *host.Machine, c *configure.Configuration, cudacc string) *diag.Diagnostic {
	if c.KeepCcToolchain || !Possible(machine, c, compilers.Clang) {
		return nil
	}
	clang := c.Compilers[compilers.Clang]
	if clang.LibraryProblem != nil || !compilers.NeedsTrialCompile(clang.HostCompiler.Version, c.Version) {
		return nil
	}
	t := &trial{Configuration: c, machine: machine, cudacc: cudacc, deviceCompiler: compilers.Clang}
	defer t.cleanUp()
	return t.compileOrExplain()
}

func (t *trial) compiler() *hostcc.Compiler { return t.Compilers[t.deviceCompiler].HostCompiler }

func (t *trial) cleanUp() { os.RemoveAll(t.dir) }

func (t *trial) compileOrExplain() *diag.Diagnostic {
	if output, err := t.setUp(); err != nil {
		return diag.New(diag.TrialInconclusive, "The trial compile could not be set up: %v.", err).
			Because(host.Excerpt(output)...).
			WithFix("Keep cudacc in the same directory as cudaconf, and let TMPDIR be writable.")
	}
	output, err := t.compile()
	if err == nil {
		return nil
	}
	cause := t.Compilers[t.deviceCompiler].LibraryProblem
	if cause != nil && !t.KeepCcToolchain {
		return cause
	}
	fix := "Name another host compiler in GCC_HOST_COMPILER_PATH, or repair the toolkit."
	if t.deviceCompiler == compilers.Clang {
		fix = "Build with " + bazelrc.WithNvcc + ", or name another clang in CLANG_CUDA_COMPILER_PATH."
	}
	problem := t.failure("A small kernel does not compile", output, err, fix)
	if cause != nil {
		problem.Because(cause.Message)
	}
	return problem
}

func (t *trial) failure(what, output string, err error, fix string) *diag.Diagnostic {
	name := diag.TrialCompileFailed
	if t.KeepCcToolchain {
		// The user's toolchain may have another compiler, other flags or another sysroot.
		name = diag.TrialInconclusive
		fix = "Build a kernel with your C++ toolchain. If that fails in the same way, repair it or the toolkit."
	}
	const format = "%s with %s, CUDA %s and %s: %v."
	return diag.New(name, format, what, t.deviceCompiler, t.Version, t.compiler().Title(), err).
		Because(host.Excerpt(output)...).
		WithFix("%s", fix).
		OnlyFor(t.deviceCompiler)
}
