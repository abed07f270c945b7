// Package trial compiles a small kernel as a build with our C++ toolchain would, and links and starts its program.
package trial

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/cudaplan"
	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/cuda/compilers"
	"cuda_configure/go/internal/cudacc/adapter"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/hostcc"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/settings"
)

// Limit is how long a trial's compile or link may take.
const Limit = 2 * time.Minute

const source = `#include <cuda_runtime.h>
#include <iostream>
#include <vector>
__global__ void Scale(float* x) { x[threadIdx.x] = sqrtf(x[threadIdx.x]); }
void Launch(std::vector<float*>& xs) { Scale<<<1, 32>>>(xs[0]); }
int main() { std::cout << cudaGetErrorName(cudaSuccess) << std::endl; }
`

// trial is that of one device compiler.
type trial struct {
	*configure.Configuration
	machine        *host.Machine
	deviceCompiler string
	// dir holds a generated repository, and what the trial makes.
	dir   string
	tools *config.Toolchain
}

// Possible reports whether this machine has all that a trial of one device compiler takes.
func Possible(machine *host.Machine, c *configure.Configuration, deviceCompiler string) bool {
	return machine.IsThisMachine() && len(c.Blocking(deviceCompiler)) == 0 &&
		c.Compilers[deviceCompiler].HostCompiler != nil
}

// Run tries one device compiler, for the newest configured architecture. It returns nil for success.
// Only on Linux does it go on to link and start the program.
func Run(machine *host.Machine, c *configure.Configuration, deviceCompiler string) *diag.Diagnostic {
	t := &trial{Configuration: c, machine: machine, deviceCompiler: deviceCompiler}
	defer t.cleanUp()
	problem := t.compileOrExplain()
	if problem != nil || machine.OS != host.Linux {
		return problem
	}
	return t.linkAndStart()
}

// IfUntried compiles with a clang and a toolkit that no rule covers, and records a failure.
// With a kept C++ toolchain, or a C++ library that the build's flags must replace, a failure would prove nothing.
func IfUntried(machine *host.Machine, c *configure.Configuration) {
	if c.KeepCcToolchain || !Possible(machine, c, compilers.Clang) || c.Compilers[compilers.Clang].LibraryProblem != nil {
		return
	}
	t := &trial{Configuration: c, machine: machine, deviceCompiler: compilers.Clang}
	defer t.cleanUp()
	if compilers.NeedsTrialCompile(t.compiler().Version, c.Version) {
		c.Diagnostics.Add(t.compileOrExplain())
	}
}

func (t *trial) compiler() *hostcc.Compiler { return t.Compilers[t.deviceCompiler].HostCompiler }

func (t *trial) cleanUp() { os.RemoveAll(t.dir) }

func (t *trial) compileOrExplain() *diag.Diagnostic {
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
		// Builds may have another compiler, and have other flags and another sysroot even with this one.
		name = diag.TrialInconclusive
		fix = "Build a kernel with your C++ toolchain. If that fails in the same way, repair it or the toolkit."
	}
	const format = "%s with %s, CUDA %s and %s: %v."
	return diag.New(name, format, what, t.deviceCompiler, t.Version, t.compiler().Title(), err).
		Because(host.Excerpt(output)...).
		WithFix("%s", fix).
		OnlyFor(t.deviceCompiler)
}

func (t *trial) setUp() error {
	dir, err := os.MkdirTemp("", "cudaconf-trial-")
	if err != nil {
		return err
	}
	t.dir = dir
	t.tools = cudaplan.DeviceTools(t.Configuration)
	t.tools.DeviceCompiler = t.deviceCompiler
	t.tools.HostCompiler = cctoolchain.ForDriver(t.compiler())
	configured := t.Compilers[t.deviceCompiler].Capabilities
	newest := configured[max(0, len(configured)-1):]
	t.tools.Kernels = config.Kernels{Capabilities: newest, ForClang: newest}
	repository := cudaplan.New(t.Configuration, settings.CudaRepository, "")
	repository.Files["trial.cu"] = source
	return repository.Write(t.machine, dir)
}

func (t *trial) sysroot() []string {
	if t.compiler().Sysroot == "" {
		return nil
	}
	return []string{"--sysroot=" + t.compiler().Sysroot}
}

func (t *trial) compile() (string, error) {
	if err := t.setUp(); err != nil {
		return "", err
	}
	args := []string{"-fPIC", "-c", "trial.cu", "-o", "trial.o"}
	args = slices.Concat(args, t.sysroot(), t.compiler().Options[settings.CxxOptions])
	if t.machine.OS == host.Windows {
		args = []string{"/EHsc", "/c", "trial.cu", "/Fotrial.obj"}
	}
	jobs, err := adapter.Jobs(t.tools, args)
	if err != nil {
		return "", err
	}
	job := jobs[0]
	if err := job.Prepare(t.dir); err != nil {
		return "", err
	}
	return t.run(job.Program, job.Args, job.Env())
}

// run gives a compiler the variables that it has in a build.
func (t *trial) run(program string, args, env []string) (string, error) {
	if !t.machine.OS.IsAbs(program) {
		program = filepath.Join(t.dir, program)
	}
	env = slices.Concat(t.tools.HostCompiler.Environment(), env)
	for name, value := range t.compiler().Env {
		env = append(env, name+"="+value)
	}
	isolated := t.machine.OS != host.Windows
	command := host.Command{Program: program, Args: args, Env: env, ReplaceEnv: isolated, Dir: t.dir, Timeout: Limit}
	return t.machine.Run(command)
}
