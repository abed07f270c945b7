// Package trial compiles a small kernel as a build with our C++ toolchain would.
package trial

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"cuda_configure/go/internal/backend/cuda/check"
	"cuda_configure/go/internal/backend/cuda/configure"
	"cuda_configure/go/internal/backend/cuda/fit"
	"cuda_configure/go/internal/base/bazelrc"
	"cuda_configure/go/internal/base/diag"
	"cuda_configure/go/internal/base/host"
	"cuda_configure/go/internal/driver/adapter"
	"cuda_configure/go/internal/driver/config"
	"cuda_configure/go/internal/repo/cctoolchain"
	"cuda_configure/go/internal/repo/cudaplan"
	"cuda_configure/go/internal/settings"
)

// Limit is how long a trial compile may take.
const Limit = 2 * time.Minute

const kernel = `#include <cuda_runtime.h>
#include <vector>
__global__ void Scale(float* x) { x[threadIdx.x] = sqrtf(x[threadIdx.x]); }
void Launch(std::vector<float*>& xs) { Scale<<<1, 32>>>(xs[0]); }
`

// Possible reports whether this machine has all that a trial of one device compiler takes.
func Possible(machine *host.Machine, c *configure.Configuration, deviceCompiler string) bool {
	return machine.Live() && len(c.Blocking(deviceCompiler)) == 0 && c.Compilers[deviceCompiler].HostCompiler != nil
}

// Compile tries one device compiler, for the newest configured architecture. It returns nil for success.
func Compile(machine *host.Machine, c *configure.Configuration, deviceCompiler string) *diag.Diagnostic {
	output, err := compile(machine, c, deviceCompiler)
	if err == nil {
		return nil
	}
	name := diag.TrialCompileFailed
	fix := "Name another host compiler in GCC_HOST_COMPILER_PATH, or repair the toolkit."
	switch {
	case c.KeepCcToolchain:
		// Builds may have another compiler, and have other flags and another sysroot even with this one.
		name = diag.TrialInconclusive
		fix = "Build a kernel with your C++ toolchain. If that fails in the same way, repair it or the toolkit."
	case deviceCompiler == check.Clang:
		fix = "Build with " + bazelrc.WithNvcc + ", or name another clang in CLANG_CUDA_COMPILER_PATH."
	}
	const format = "A small kernel does not compile with %s, CUDA %s and %s: %v."
	return diag.New(name, format, deviceCompiler, c.Version, c.Compilers[deviceCompiler].HostCompiler.Title(), err).
		Because(host.Excerpt(output)...).
		WithFix("%s", fix).
		Only(deviceCompiler)
}

// IfUntried compiles with a clang and a toolkit that no rule covers, and records a failure.
// With a kept C++ toolchain it does nothing, since a failure would prove nothing.
func IfUntried(machine *host.Machine, c *configure.Configuration) {
	if c.KeepCcToolchain || !Possible(machine, c, check.Clang) {
		return
	}
	if fit.Untried(c.Compilers[check.Clang].HostCompiler.Version, c.Version) {
		c.Diagnostics.Add(Compile(machine, c, check.Clang))
	}
}

func compile(machine *host.Machine, c *configure.Configuration, deviceCompiler string) (string, error) {
	dir, err := os.MkdirTemp("", "cudaconf-trial-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	repository := cudaplan.New(c, settings.CudaRepository)
	repository.Files["trial.cu"] = kernel
	if err := repository.Write(machine, dir); err != nil {
		return "", err
	}
	device := c.Compilers[deviceCompiler]
	tools := cudaplan.DeviceTools(c)
	tools.DeviceCompiler = deviceCompiler
	tools.HostCompiler = cctoolchain.ForDriver(device.HostCompiler)
	newest := device.Capabilities[max(0, len(device.Capabilities)-1):]
	tools.Kernels = config.Kernels{Capabilities: newest, ForClang: newest}
	args := []string{"-c", "trial.cu", "-o", "trial.o"}
	if machine.OS == host.Windows {
		args = []string{"/EHsc", "/c", "trial.cu", "/Fotrial.obj"}
	} else if device.HostCompiler.Sysroot != "" {
		args = append(args, "--sysroot="+device.HostCompiler.Sysroot)
	}
	jobs, err := adapter.Jobs(tools, args)
	if err != nil {
		return "", err
	}
	job := jobs[0]
	if err := job.Prepare(dir); err != nil {
		return "", err
	}
	env := job.Env()
	for name, value := range device.HostCompiler.Env {
		env = append(env, fmt.Sprintf("%s=%s", name, value))
	}
	program := job.Program
	if !machine.OS.IsAbs(program) {
		program = filepath.Join(dir, program)
	}
	return machine.Run(host.Command{Program: program, Args: job.Args, Env: env, Dir: dir, Limit: Limit})
}
